/* Usage, exit codes, streams and the commands beside checking. */
#include "output/terminal.h"
#include "rules/rule.h"
#include "support/faults.h"
#include "support/suite.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define LOST ":9:local-across-await"

static const struct {
    const char *arguments[4];
    const char *complaint;
} misuses[] = {
    {{"--frobnicate"}, "'corolint --help' lists the options"},
    {{"--format"}, "--format"},
    {{"--format", "jsno"}, "did you mean 'json'?"},
    {{"--enable", "local-await"}, "did you mean 'local-across-await'?"},
    {{"--enable=duplicate-point", "--disable=duplicate-point"}, "both --enable and --disable"},
    {{"-j0"}, "-j takes a number"},
    {{"-j", "many"}, "-j takes a number"},
    {{"--shard", "3/2"}, "--shard takes K/N"},
    {{"--shard", ""}, "--shard takes K/N"},
    {{"-pnowhere"}, "nowhere"},
    {{""}, "an argument is empty"},
    {{"--unsafe-fixes"}, "add --fix or --diff"},
    {{"--fix", "--staged"}, "leave one out"},
    {{"--diff", "--format=json"}, "leave out --format"},
    {{"--baseline=a", "--write-baseline=b"}, "run it without --baseline"},
    {{"--write-baseline", "--strict"}, "takes a file, not '--strict'"},
    {{"--write-baseline", "."}, "name the baseline before the paths"},
    {{"explain"}, "takes one rule id"},
    {{"explain", "\033[2J"}, "unknown rule '\\x1b[2J'"},
    {{"rules", "extra"}, "write ./rules"},
    {{"rules", "--format=sarif"}, "text, markdown or json"},
    {{"graph"}, "takes one file"},
    {{"graph", "a.c", "--format=json"}, "graphviz or mermaid"},
    {{"graph", "a.c", "--fix"}, "takes no option about fixes"},
};

START_TEST(bad_usage_is_refused_with_a_remedy)
{
    expect_refusal(misuses[_i].complaint, misuses[_i].arguments);
}
END_TEST

START_TEST(help_and_version_go_to_stdout)
{
    g_auto(Outcome) help = RUN_COROLINT("explain", "--help");
    ck_assert_int_eq(help.status, 0);
    ASSERT_CONTAINS(help.out, "corolint [options] [PATH...] [-- compiler flags]");
    g_auto(Outcome) version = RUN_COROLINT("--version");
    ck_assert_str_eq(version.out, "corolint " COROLINT_VERSION "\n");
}
END_TEST

START_TEST(the_manual_names_every_option)
{
    g_auto(Outcome) help = RUN_COROLINT("--help");
    g_autofree char *manual = scratch_read(PROJECT_ROOT "/docs/command-line.md");
    for (const char *at = strstr(help.out, " --"); at; at = strstr(at + 1, " --")) {
        g_autofree char *option = g_strndup(at + 1, strspn(at + 1, "-abcdefghijklmnopqrstuvwxyz"));
        ASSERT_CONTAINS(manual, option);
    }
}
END_TEST

START_TEST(every_rule_is_listed_and_explained)
{
    g_auto(Outcome) list = RUN_COROLINT("rules");
    g_auto(Outcome) json = RUN_COROLINT("rules", "--format", "json");
    json_auto_t *records = parse_json(json.out);
    shell("\"$0\" rules --write-pages pages");
    g_autofree char *index = scratch_read("pages/README.md");
    for (size_t i = 0; all_rules[i]; i++) {
        const char *id = all_rules[i]->id;
        ASSERT_CONTAINS(list.out, all_rules[i]->summary);
        ck_assert_str_eq(json_string_value(json_object_get(json_array_get(records, i), "id")), id);
        g_autofree char *name = g_strconcat("pages/", id, ".md", NULL);
        ASSERT_CONTAINS(index, name + strlen("pages/"));
        g_autofree char *page = scratch_read(name);
        ASSERT_CONTAINS(page, all_rules[i]->ignore_when);
    }
    g_auto(Outcome) text = RUN_COROLINT("explain", "unused-suppression");
    ASSERT_CONTAINS(text.out, "Bad:\n\n    struct counter {\n");
    shell("\"$0\" explain unused-suppression --format markdown | cmp - pages/unused-suppression.md");
}
END_TEST

START_TEST(findings_go_to_stdout_and_the_summary_to_stderr)
{
    scratch_write("a.c", SOUND_FILE);
    g_auto(Outcome) clean = RUN(COROLINT_PROGRAM);
    ck_assert_int_eq(clean.status, 0);
    ck_assert_str_eq(clean.out, "");
    ck_assert_str_eq(clean.err, "corolint: coverage: 1 read, 0 read with stand-ins, 0 unread\n"
                                "corolint: 1 coroutine in 1 file: no findings\n");
    scratch_write("b.c", FAULTY_FILE);
    g_auto(Outcome) faulty = RUN(COROLINT_PROGRAM);
    ck_assert_int_eq(faulty.status, 1);
    ASSERT_CONTAINS(faulty.out, "--> b.c:9:9");
    ASSERT_CONTAINS(faulty.err, "2 coroutines in 2 files: 1 finding");
}
END_TEST

START_TEST(a_bad_file_fails_the_run_and_the_rest_is_checked)
{
    scratch_write("a.c", FAULTY_FILE);
    shell("mkfifo pipe.c pipe.sc; printf '\\0\\1' >binary.c; ln -s loop.c loop.c");
    const char *const bad[] = {"missing.c", "pipe.c", "pipe.sc", "binary.c", "loop.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_auto(Outcome) run = RUN_COROLINT(bad[i], "a.c");
        ck_assert_int_eq(run.status, 2);
        ASSERT_CONTAINS(run.err, bad[i]);
        ASSERT_CONTAINS(run.out, "a.c:9:9");
    }
}
END_TEST

START_TEST(strict_fails_on_unread_code_outside_coroutines)
{
    scratch_write("a.c", "int plain(void) { return 1 +; }\n");
    EXPECT_FINDINGS(0, "", ".");
    EXPECT_FINDINGS(2, "", "--strict");
}
END_TEST

START_TEST(verbose_names_configs_flags_and_excluded_files)
{
    scratch_write(".corolint.yaml", "excludes: b.c\nflags: -DOWN\n");
    scratch_write("a.c", SOUND_FILE);
    scratch_write("b.c", FAULTY_FILE);
    g_auto(Outcome) run = RUN_COROLINT("--verbose", "--", "-DGIVEN", "-fconserve-stack");
    ck_assert_int_eq(run.status, 0);
    ASSERT_CONTAINS(run.err, "/.corolint.yaml");
    ASSERT_CONTAINS(run.err, "b.c: excluded");
    ASSERT_CONTAINS(run.err, "-DOWN -DGIVEN");
    ASSERT_CONTAINS(run.err, "-fconserve-stack");
}
END_TEST

START_TEST(a_named_scala_script_is_passed_over)
{
    scratch_write("build.sc",
                  "import mill._\nobject app extends ScalaModule {\n  def scalaVersion = \"3\"\n}\n");
    EXPECT_FINDINGS(0, "", "--strict", "build.sc");
}
END_TEST

START_TEST(output_is_the_same_for_any_number_of_jobs)
{
    scratch_write("lib.h", FAULTY_FILE);
    for (int i = 0; i < 6; i++) {
        g_autofree char *name = g_strdup_printf("user%d.c", i);
        scratch_write(name, "#include \"lib.h\"\n" LOSING("own", "n"));
    }
    g_auto(Outcome) one = RUN_COROLINT("--format=json", "--no-cache", "-j1");
    g_auto(Outcome) many = RUN_COROLINT("--format=json", "-j", "5");
    g_auto(Outcome) cached = RUN_COROLINT("--format=json", "user5.c", ".");
    ck_assert(g_str_equal(one.out, many.out) && g_str_equal(one.out, cached.out));
    ASSERT_CONTAINS(many.err, "7 coroutines in 7 files: 7 findings");
}
END_TEST

START_TEST(shards_part_the_files)
{
    scratch_write("a.c", FAULTY_FILE);
    scratch_write("b.c", FAULTY_FILE);
    scratch_write("c.c", FAULTY_FILE);
    EXPECT_FINDINGS(1, "a.c" LOST " c.c" LOST, "--shard", "1/2");
    EXPECT_FINDINGS(1, "b.c" LOST, "--shard", "2/2", "c.c", "a.c", "b.c");
    EXPECT_FINDINGS(0, "", "--shard", "4/4");
}
END_TEST

START_TEST(formats_for_ci_name_files_from_the_top_of_the_repository)
{
    start_repository();
    scratch_write("src/a.c", FAULTY_FILE);
    shell("cd src; \"$0\" --format gcc | grep -q '^a.c:9:9';"
          "\"$0\" --format github 2>log | grep -q 'file=src/a.c,'; grep -q ': src/a.c:9:9: ' log;"
          "\"$0\" --format gitlab | grep -q '\"src/a.c\"'; \"$0\" --format sarif | grep -q '\"src/a.c\"'");
}
END_TEST

START_TEST(lost_output_is_an_error_unless_the_reader_left)
{
    scratch_write("a.c", FAULTY_FILE);
    const char *const losses[] = {"\"$0\" >&-", "\"$0\" >/dev/full"};
    for (size_t i = 0; i < G_N_ELEMENTS(losses); i++) {
        g_auto(Outcome) run = RUN("sh", "-c", losses[i], COROLINT_PROGRAM);
        ck_assert_int_eq(run.status, 2);
        ASSERT_CONTAINS(run.err, "cannot write to stdout");
    }
    g_auto(Outcome) left =
        RUN("sh", "-c", "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; \"$0\" >&4", COROLINT_PROGRAM);
    ck_assert_int_eq(left.status, 1);
    g_auto(Outcome) mute = RUN("sh", "-c", "\"$0\" --no-cache <&- 2>&-", COROLINT_PROGRAM);
    ck_assert_int_eq(mute.status, 1);
}
END_TEST

START_TEST(colour_needs_a_terminal_and_no_refusal)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert_int_ge(terminal, 0);
    g_setenv("TERM", "xterm", TRUE);
    g_unsetenv("NO_COLOR");
    ck_assert(wants_colour(terminal));
    ck_assert(!wants_colour(-1));
    g_setenv("NO_COLOR", "1", TRUE);
    ck_assert(!wants_colour(terminal));
    close(terminal);
}
END_TEST

START_TEST(graph_draws_in_both_notations)
{
    scratch_write("a.c", FAULTY_FILE);
    g_auto(Outcome) graphviz = RUN_COROLINT("graph", "a.c");
    ck_assert_int_eq(graphviz.status, 0);
    ASSERT_CONTAINS(graphviz.out, "digraph");
    g_auto(Outcome) mermaid = RUN_COROLINT("graph", "--format", "mermaid", "a.c");
    ASSERT_CONTAINS(mermaid.out, "total");
    ck_assert_ptr_null(strstr(mermaid.out, "digraph"));
    g_auto(Outcome) missing = RUN_COROLINT("graph", "missing.c");
    ck_assert_int_eq(missing.status, 2);
}
END_TEST

START_TEST(a_current_folder_that_is_gone_is_refused)
{
    scratch_write("a.c", FAULTY_FILE);
    shell("top=$PWD; mkdir gone; cd gone; rmdir \"$top/gone\";"
          "\"$0\" \"$top/a.c\" 2>&1 | grep -q 'cannot find the current folder'");
}
END_TEST

START_TEST(a_comment_left_open_over_a_coroutine_fails_the_run)
{
    scratch_write("a.c", THREAD_MACROS "/* it's open\n" KEEPING("sum", "total"));
    EXPECT_FINDINGS(2, "", "a.c");
    scratch_write("a.c", THREAD_MACROS "void f(void) { /* open\n}\n" KEEPING("sum", "total"));
    EXPECT_FINDINGS(2, "", "a.c");
    shell("cp a.c a.cpp");
    EXPECT_FINDINGS(2, "", "a.cpp");
    scratch_write("a.h", THREAD_MACROS "/* open\n" KEEPING("sum", "total"));
    EXPECT_FINDINGS(2, "", "a.h");
    scratch_write("a.c", SOUND_FILE "/* open\nint n;\n");
    EXPECT_FINDINGS(0, "", "a.c");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("command_line");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, bad_usage_is_refused_with_a_remedy, 0, G_N_ELEMENTS(misuses));
    tcase_add_test(tests, help_and_version_go_to_stdout);
    tcase_add_test(tests, the_manual_names_every_option);
    tcase_add_test(tests, every_rule_is_listed_and_explained);
    tcase_add_test(tests, findings_go_to_stdout_and_the_summary_to_stderr);
    tcase_add_test(tests, a_bad_file_fails_the_run_and_the_rest_is_checked);
    tcase_add_test(tests, strict_fails_on_unread_code_outside_coroutines);
    tcase_add_test(tests, verbose_names_configs_flags_and_excluded_files);
    tcase_add_test(tests, a_named_scala_script_is_passed_over);
    tcase_add_test(tests, output_is_the_same_for_any_number_of_jobs);
    tcase_add_test(tests, shards_part_the_files);
    tcase_add_test(tests, formats_for_ci_name_files_from_the_top_of_the_repository);
    tcase_add_test(tests, lost_output_is_an_error_unless_the_reader_left);
    tcase_add_test(tests, colour_needs_a_terminal_and_no_refusal);
    tcase_add_test(tests, graph_draws_in_both_notations);
    tcase_add_test(tests, a_current_folder_that_is_gone_is_refused);
    tcase_add_test(tests, a_comment_left_open_over_a_coroutine_fails_the_run);
    Suite *suite = suite_create("command_line");
    suite_add_tcase(suite, tests);
    return suite;
}
