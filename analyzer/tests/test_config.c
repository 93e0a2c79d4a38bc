/* .corolint.yaml: what it accepts and refuses, and what it does to a run. */
#include "driver/config.h"
#include "project/pattern.h"
#include "support/faults.h"
#include "support/suite.h"

#define LOST ":9:local-across-await"

static const struct {
    const char *pattern, *path;
    bool matches;
} patterns[] = {
    {"vendor", "vendor/a.c", true},       {"vendor/", "lib/vendor/x/a.c", true},
    {"vendor/", "vendor", false},         {"vendor", "vendors/a.c", false},
    {"/vendor", "lib/vendor/a.c", false}, {"./lib", "lib/a.c", true},
    {"lib/a.c", "x/lib/a.c", false},      {"*_gen.c", "a/b_gen.c", true},
    {"lib/*.c", "lib/x/a.c", false},      {"lib/**/*.c", "lib/a.c", true},
    {"lib/**/*.c", "lib/x/y/a.c", true},  {"lib/**", "lib/x/a.c", true},
    {"**/t?st/[ab].c", "test/b.c", true},
};

START_TEST(patterns_match_as_in_gitignore)
{
    ck_assert_int_eq(pattern_matches(patterns[_i].pattern, patterns[_i].path), patterns[_i].matches);
}
END_TEST

static const struct {
    const char *text, *complaint;
} faulty[] = {
    {"exclude: [a]\n", ":1:1: unknown key 'exclude'; did you mean 'excludes'?"},
    {"\xEF\xBB\xBF"
     "blocking-calls: [a]\r\n",
     ":1:1: unknown key 'blocking-calls'; did you mean 'blocking_calls'?"},
    {"rules:\n  local-accross-await: off\n",
     ":2:3: unknown rule 'local-accross-await'; did you mean 'local-across-await'?"},
    {"severities: {unused: note}\n", ":1:14: unknown rule 'unused'; did you mean 'unused-suppression'?"},
    {"rules: {local-across-await: warning}\n", ":1:29: expected 'on' or 'off'"},
    {"rules: [local-across-await]\n", ":1:8: expected keys with values"},
    {"rules: {disable: [local-across-await]}\n", ":1:9: give each rule a line of its own"},
    {"severities: {local-across-await: fatal}\n", ":1:34: expected 'error', 'warning' or 'note'"},
    {"flags: [a]\nflags: [b]\n", ":2:1: 'flags' is given twice"},
    {"flags: -D'A\n", ":1:8: the flags cannot be split"},
    {"excludes: [[a]]\n", ":1:12: expected a piece of text"},
    {"excludes: &a [*a]\n", "expected a piece of text"},
    {"excludes:\n  - !kept.c\n", ":2:5: put quotes around"},
    {"excludes:\n  - *.c\n", "quote values that start with '*'"},
    {"excludes: [a\n", ":2:1: not valid YAML"},
    {"flags: \x01\n", ":1:8: control characters are not allowed"},
    {"a: [[[[[[[[[[[[[[[[[[[[[[[[[", "nested too deeply"},
    {"flags: []\n---\nrules: {}\n", ":2:1: a second document"},
    {"novelty: 1\nversion: 2\n", ":2:10: this corolint reads configs of version 1 only; upgrade"},
    {"lock_calls: [irq_*]\n", ":1:14: 'irq_*' is not a name"},
    {"lock_calls: [lock()]\n", ":1:14: 'lock()' is not a name"},
    {"blocking_calls: flush, drain\n", ":1:17: 'flush, drain' is not a name"},
    {"just words\n", ":1:1: expected keys with values"},
};

START_TEST(a_faulty_config_is_refused_and_left_alone)
{
    scratch_write(CONFIG_NAME, faulty[_i].text);
    scratch_write("a.c", FAULTY_FILE);
    EXPECT_REFUSAL(faulty[_i].complaint, "a.c");
    g_autofree char *after = scratch_read(CONFIG_NAME);
    ck_assert_str_eq(after, faulty[_i].text);
}
END_TEST

static const char *const silencing[] = {
    "version: 1\nrules:\n  local-across-await: off\nseverities:\nflags:\n",
    "\xEF\xBB\xBF# caf\xE9\r\nrules:\r\n  local-across-await:\tFalse",
    "---\nexcludes: a.c\n",
};

START_TEST(a_config_is_read_as_editors_save_it)
{
    scratch_write(CONFIG_NAME, silencing[_i]);
    scratch_write("sub dir/a.c", FAULTY_FILE);
    EXPECT_FINDINGS(0, "", ".");
}
END_TEST

START_TEST(a_misnamed_config_is_not_passed_over)
{
    scratch_write(".corolint.yml", "");
    EXPECT_REFUSAL("rename it to .corolint.yaml", ".");
}
END_TEST

START_TEST(the_nearest_config_wins_and_the_command_line_beats_it)
{
    scratch_write(CONFIG_NAME, "rules: {local-across-await: off}\n");
    scratch_write("own/" CONFIG_NAME, "# nothing\n");
    scratch_write("own/deep/a.c", FAULTY_FILE);
    scratch_write("sub/b.c", FAULTY_FILE);
    EXPECT_FINDINGS(1, "own/deep/a.c" LOST, ".");
    EXPECT_FINDINGS(1, "sub/b.c" LOST, "sub", "--enable", "local-across-await");
    EXPECT_FINDINGS(0, "", "--disable=unused-suppression,local-across-await");
}
END_TEST

START_TEST(a_rule_that_is_off_by_default_runs_once_enabled)
{
    scratch_write("a.c",
                  THREAD_MACROS "int f(int *at, int n) { BEGIN(at); n++; YIELD(at); return n; END(at); }\n");
    EXPECT_FINDINGS(0, "", ".");
    EXPECT_FINDINGS(1, "a.c:6:parameter-across-await", "--enable", "parameter-across-await");
    scratch_write(CONFIG_NAME, "rules: {parameter-across-await: on}\n");
    EXPECT_FINDINGS(1, "a.c:6:parameter-across-await", ".");
}
END_TEST

START_TEST(a_severity_changes_the_label_but_not_the_exit_code)
{
    scratch_write(CONFIG_NAME, "severities: {local-across-await: note}\n");
    scratch_write("a.c", FAULTY_FILE);
    g_auto(Outcome) run = RUN_COROLINT("a.c");
    ASSERT_CONTAINS(run.out, "note[local-across-await]");
    ck_assert_int_eq(run.status, 1);
}
END_TEST

START_TEST(excludes_hold_for_named_files_and_included_headers)
{
    scratch_write(CONFIG_NAME, "excludes: [vendor/, '!vendor/ours.c']\n");
    scratch_write("vendor/a.c", FAULTY_FILE);
    scratch_write("vendor/ours.c", FAULTY_FILE);
    scratch_write("vendor/lib.h", FAULTY_FILE);
    scratch_write("main.c", "#include \"vendor/lib.h\"\n" KEEPING("own", "n"));
    EXPECT_FINDINGS(0, "", "vendor/a.c", "main.c");
    EXPECT_FINDINGS(1, "vendor/ours.c" LOST, ".");
}
END_TEST

START_TEST(excludes_hold_through_links)
{
    scratch_write("app/" CONFIG_NAME, "excludes: [vendor/]\n");
    scratch_write("sdk/a.c", FAULTY_FILE);
    scratch_write("sdk/lib.h", FAULTY_FILE);
    scratch_write("app/main.c", "#include \"vendor/lib.h\"\n" KEEPING("own", "n"));
    shell("ln -s ../sdk app/vendor");
    EXPECT_FINDINGS(0, "", "app", "app/vendor/a.c");
    scratch_write("app/" CONFIG_NAME, "");
    EXPECT_FINDINGS(1, "sdk/a.c" LOST " sdk/lib.h" LOST, "app");
}
END_TEST

START_TEST(a_header_without_a_config_follows_its_includer)
{
    scratch_write("app/" CONFIG_NAME, "rules: {local-across-await: off}\n");
    scratch_write("app/main.c", "#include \"../lib.h\"\n" KEEPING("own", "n"));
    scratch_write("lib.h", FAULTY_FILE);
    EXPECT_FINDINGS(0, "", "app");
    scratch_write(CONFIG_NAME, "");
    EXPECT_FINDINGS(1, "lib.h" LOST, "app");
}
END_TEST

START_TEST(flags_start_from_the_config_and_yield_to_the_command_line)
{
    scratch_write("app/" CONFIG_NAME, "flags: -I 'my inc' -DFAULT\n");
    scratch_write("app/my inc/thread.h", THREAD_MACROS);
    scratch_write("app/src/thread.h", "#error the wrong header\n");
    scratch_write("app/src/a.c", "#include <thread.h>\n#ifdef FAULT\n" LOSING("sum", "total") "#endif\n");
    EXPECT_FINDINGS(1, "app/src/a.c:6:local-across-await", "app/src/a.c");
    EXPECT_FINDINGS(0, "", "app/src/a.c", "--", "-UFAULT");
}
END_TEST

START_TEST(names_reach_the_analysis_options)
{
    g_autofree char *path = real_path(CONFIG_NAME);
    g_autoptr(GHashTable) overlays = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(overlays, path,
                        "blocking_calls: [nap, 'Port::wait']\nlock_calls: [take]\nunlock_calls: [give]\n"
                        "freeing_calls: [toss]\nkeeping_calls: [hold]\nstreams: Ticks\n");
    g_autoptr(Configs) configs = configs_new(NULL, overlays);
    g_autofree char *lines = g_strjoinv("\n", (char **)configs_find(configs, path, NULL)->analysis.models);
    ck_assert_str_eq(
        lines, "nap: also block\nPort::wait: also block\ntake: also lock $1 if result is 0\n"
               "give: also unlock $1\ntoss: also free $block\nhold: also link $1...\nTicks: also stream");
}
END_TEST

START_TEST(a_name_may_have_its_namespace)
{
    scratch_write(CONFIG_NAME, "blocking_calls: ['db::query']\n");
    scratch_write("a.cpp", THREAD_MACROS
                  "namespace db { void query(); } namespace dns { void query(); }\n"
                  "int run(int *at) {\nBEGIN(at);\ndns::query();\ndb::query();\nYIELD(at);\nEND(at);\n}\n");
    EXPECT_FINDINGS(1, "a.cpp:10:blocking-call", "a.cpp");
}
END_TEST

START_TEST(a_fix_leaves_excluded_files_and_other_repositories_alone)
{
    scratch_write("lib/job.h", THREAD_MACROS "struct job { int at, out; };\n");
    scratch_write("a.c",
                  "#include \"lib/job.h\"\nint run(struct job *job) {\nBEGIN(&job->at);\nint n = job->out;\n"
                  "YIELD(&job->at);\njob->out += n;\nEND(&job->at);\n}\n");
    scratch_write(CONFIG_NAME, "excludes: [lib]\n");
    EXPECT_FINDINGS(1, "a.c:4:local-across-await", "--fix");
    scratch_write(CONFIG_NAME, "");
    scratch_write("lib/.git", "");
    EXPECT_FINDINGS(1, "a.c:4:local-across-await", "--fix");
    shell("rm lib/.git");
    start_repository();
    scratch_write("lib/.gitignore", "job.h\n");
    EXPECT_FINDINGS(1, "a.c:4:local-across-await", "--fix");
    shell("rm lib/.gitignore");
    EXPECT_FINDINGS(0, "", "--fix");
}
END_TEST

START_TEST(a_listed_flag_may_hold_its_value)
{
    scratch_write(CONFIG_NAME, "flags:\n  - -D ON\n  - -include my dir/thread.h\n");
    scratch_write("my dir/thread.h", THREAD_MACROS);
    scratch_write("a.c", "#ifdef ON\n" LOSING("sum", "total") "#endif\n");
    EXPECT_FINDINGS(1, "a.c:5:local-across-await", "a.c");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("config");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, patterns_match_as_in_gitignore, 0, G_N_ELEMENTS(patterns));
    tcase_add_loop_test(tests, a_faulty_config_is_refused_and_left_alone, 0, G_N_ELEMENTS(faulty));
    tcase_add_loop_test(tests, a_config_is_read_as_editors_save_it, 0, G_N_ELEMENTS(silencing));
    tcase_add_test(tests, a_misnamed_config_is_not_passed_over);
    tcase_add_test(tests, the_nearest_config_wins_and_the_command_line_beats_it);
    tcase_add_test(tests, a_rule_that_is_off_by_default_runs_once_enabled);
    tcase_add_test(tests, a_severity_changes_the_label_but_not_the_exit_code);
    tcase_add_test(tests, excludes_hold_for_named_files_and_included_headers);
    tcase_add_test(tests, excludes_hold_through_links);
    tcase_add_test(tests, a_header_without_a_config_follows_its_includer);
    tcase_add_test(tests, flags_start_from_the_config_and_yield_to_the_command_line);
    tcase_add_test(tests, names_reach_the_analysis_options);
    tcase_add_test(tests, a_name_may_have_its_namespace);
    tcase_add_test(tests, a_fix_leaves_excluded_files_and_other_repositories_alone);
    tcase_add_test(tests, a_listed_flag_may_hold_its_value);
    Suite *suite = suite_create("config");
    suite_add_tcase(suite, tests);
    return suite;
}
