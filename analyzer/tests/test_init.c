/* Setting a checkout up with one command. */
#include "support/faults.h"
#include "support/suite.h"

#include <glib/gstdio.h>
#include <stdbool.h>

#define DATABASE "[{\"directory\": \"..\", \"file\": \"a.c\", \"command\": \"cc a.c\"}]"

static char *initialize(void)
{
    g_auto(Outcome) run = RUN_COROLINT("init");
    ck_assert_msg(run.status == 0, "%s%s", run.out, run.err);
    return g_steal_pointer(&run.out);
}

START_TEST(the_next_run_passes_and_a_new_fault_fails)
{
    scratch_write("jump.c", JUMP_MACROS JUMPING("first", "1"));
    start_with("src/a.c", FAULTY_FILE);
    ck_assert_int_eq(g_chdir(_i == 0 ? "." : "src"), 0);
    g_autofree char *said = initialize();
    ASSERT_CONTAINS(said, "2 coroutines in 2 files: 1 read, 0 read with stand-ins, 1 unread");
    ASSERT_CONTAINS(said, "1 finding of local-across-await");
    ASSERT_CONTAINS(said, "1 unread place");
    ASSERT_CONTAINS(said, "corolint --staged");
    ck_assert_int_eq(g_chdir(_i == 0 ? "." : ".."), 0);
    EXPECT_FINDINGS(0, "", ".");
    commit_all();
    scratch_write("src/a.c", FAULTY_FILE LOSING("other", "count"));
    EXPECT_FINDINGS(1, "src/a.c:17:local-across-await", ".");
    shell("git add -A");
    EXPECT_FINDINGS(1, "src/a.c:17:local-across-await", "--staged");
}
END_TEST

START_TEST(only_what_is_surely_vendored_is_excluded)
{
    scratch_write("caf\u00E9 [1]/Third-Party/b.c", SOUND_FILE);
    scratch_write("lib/external/zip/LICENSE", "");
    scratch_write("lib/external/zip/c.c", SOUND_FILE);
    scratch_write("usb/vendor/own.c", SOUND_FILE);
    start_with("a.c", SOUND_FILE);
    shell("git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sdk");
    g_autofree char *said = initialize();
    ASSERT_CONTAINS(said, "lib/external/ (by its name and licence): 1 file excluded");
    scratch_write("caf\u00E9 [1]/Third-Party/b.c", FAULTY_FILE);
    scratch_write("lib/external/zip/c.c", FAULTY_FILE);
    scratch_write("sdk/d.c", FAULTY_FILE);
    scratch_write("usb/vendor/own.c", FAULTY_FILE);
    EXPECT_FINDINGS(1, "usb/vendor/own.c:9:local-across-await", ".");
}
END_TEST

START_TEST(the_only_code_is_never_excluded)
{
    start_with("vendor/a.c", SOUND_FILE);
    g_free(initialize());
    scratch_write("vendor/a.c", FAULTY_FILE);
    EXPECT_FINDINGS(1, "vendor/a.c:9:local-across-await", ".");
}
END_TEST

START_TEST(a_fresh_clone_passes_whether_or_not_git_has_the_database)
{
    bool is_ignored = _i == 1;
    scratch_write(".gitignore", is_ignored ? "out/\n" : "");
    scratch_write("out/compile_commands.json", DATABASE);
    start_with("a.c", FAULTY_FILE);
    g_free(initialize());
    g_autofree char *config = scratch_read(".corolint.yaml");
    ASSERT_CONTAINS(config, is_ignored ? "\n#   - \"out/compile_commands.json\""
                                       : "\n  - \"out/compile_commands.json\"");
    commit_all();
    shell("\"$0\" && git clone -q . clone && cd clone && \"$0\"");
}
END_TEST

START_TEST(a_corrupt_database_is_left_out)
{
    scratch_write("old/compile_commands.json", "[{");
    scratch_write("out/compile_commands.json", DATABASE);
    start_with("a.c", FAULTY_FILE);
    g_autofree char *said = initialize();
    ASSERT_CONTAINS(said, "old/compile_commands.json, left out");
    EXPECT_FINDINGS(0, "", ".");
}
END_TEST

START_TEST(a_folder_with_its_own_config_is_told_what_to_add)
{
    scratch_write("lib/.corolint.yaml", "version: 1\n");
    start_with("lib/a.c", FAULTY_FILE);
    g_auto(Outcome) run = RUN_COROLINT("init");
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.out, "    baseline: ../.corolint-baseline.json\n");
    shell("git diff --quiet && echo 'baseline: ../.corolint-baseline.json' >>lib/.corolint.yaml");
    EXPECT_FINDINGS(0, "", ".");
}
END_TEST

static const struct {
    const char *preparation, *complaint;
} obstacles[] = {
    {"rm -rf .git", "not in a git repository"},
    {"chmod a-w .", "read-only"},
    {"echo 'rules: {}' >.corolint.yaml", ".corolint.yaml exists"},
    {"ln -s nowhere .corolint.yaml", ".corolint.yaml exists"},
    {"echo mine >.corolint-baseline.json", ".corolint-baseline.json exists"},
    {"echo '[{' >compile_commands.json", "compile_commands.json"},
};

START_TEST(a_refusal_changes_nothing)
{
    static const char picture[] = "ls -A | grep corolint; cat .corolint*";
    start_with("a.c", FAULTY_FILE);
    shell(obstacles[_i].preparation);
    g_auto(Outcome) before = RUN("sh", "-c", picture);
    EXPECT_REFUSAL(obstacles[_i].complaint, "init");
    g_auto(Outcome) after = RUN("sh", "-c", picture);
    ck_assert_str_eq(after.out, before.out);
    shell("chmod u+w .");
}
END_TEST

START_TEST(options_that_a_plain_run_lacks_are_refused)
{
    start_with("a.c", FAULTY_FILE);
    EXPECT_REFUSAL("plain run", "init", "--", "-DX");
    EXPECT_REFUSAL("./init", "init", "src");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("init");
    TCase *cases = tcase_create("init");
    tcase_add_checked_fixture(cases, scratch_enter, scratch_leave);
    tcase_add_loop_test(cases, the_next_run_passes_and_a_new_fault_fails, 0, 2);
    tcase_add_test(cases, only_what_is_surely_vendored_is_excluded);
    tcase_add_test(cases, the_only_code_is_never_excluded);
    tcase_add_loop_test(cases, a_fresh_clone_passes_whether_or_not_git_has_the_database, 0, 2);
    tcase_add_test(cases, a_corrupt_database_is_left_out);
    tcase_add_test(cases, a_folder_with_its_own_config_is_told_what_to_add);
    tcase_add_loop_test(cases, a_refusal_changes_nothing, 0, G_N_ELEMENTS(obstacles));
    tcase_add_test(cases, options_that_a_plain_run_lacks_are_refused);
    suite_add_tcase(suite, cases);
    return suite;
}
