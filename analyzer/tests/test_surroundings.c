/* A run in a repository whose names, limits and ignore rules are awkward. */
#include "support/faults.h"
#include "support/suite.h"

static const char *const ignoring[] = {"build/", "build/*", "build/**", "/build/*.c", "/*"};

START_TEST(a_named_folder_is_checked_however_it_is_ignored)
{
    start_with(".gitignore", ignoring[_i]);
    scratch_write("build/a.c", FAULTY_FILE);
    EXPECT_FINDINGS(0, "", ".");
    EXPECT_FINDINGS(1, "build/a.c:9:local-across-await", "build");
    EXPECT_FINDINGS(1, "build/a.c:9:local-across-await", "build", "--since=HEAD");
}
END_TEST

START_TEST(other_patterns_still_apply_in_a_named_folder)
{
    start_with(".gitignore", "*_gen.c\nout/\n");
    scratch_write("src/a_gen.c", FAULTY_FILE);
    scratch_write("src/out/a.c", FAULTY_FILE);
    EXPECT_FINDINGS(0, "", "src");
}
END_TEST

static void expect_sarif_success(const char *success, const char *path)
{
    g_auto(Outcome) run = RUN_COROLINT("--format=sarif", path);
    ck_assert_int_eq(run.status, 2);
    g_autofree char *field = g_strconcat("\"executionSuccessful\": ", success, NULL);
    ASSERT_CONTAINS(run.out, field);
}

START_TEST(sarif_says_failure_only_of_a_run_that_failed)
{
    start_with("a.c", JUMP_MACROS JUMPING("first", "1"));
    expect_sarif_success("true", "a.c");
    expect_sarif_success("false", "absent.c");
    scratch_write("build/compile_commands.json", "[{");
    expect_sarif_success("false", "a.c");
}
END_TEST

START_TEST(verbose_escapes_names)
{
    scratch_write("x\n::error::\x1b\xff\xe2\x80\xa8/inc/lib.h", THREAD_MACROS);
    start_with("x\n::error::\x1b\xff\xe2\x80\xa8/a.c", "#include <lib.h>\n" KEEPING("sum", "total"));
    g_auto(Outcome) run = RUN_COROLINT("--verbose");
    ASSERT_CONTAINS(run.err, "x\\n::error::\\x1b\\xff\\u2028/a.c");
    ck_assert_msg(g_str_is_ascii(run.err) && !strchr(run.err, '\x1b'), "%s", run.err);
    ck_assert_msg(!g_regex_match_simple("^ *::", run.err, G_REGEX_MULTILINE, 0), "%s", run.err);
}
END_TEST

START_TEST(a_limit_on_file_sizes_costs_only_the_cache)
{
    scratch_write(".gitignore", "made.c\n");
    scratch_write("made.c", FAULTY_FILE);
    start_with("a.c", FAULTY_FILE);
    g_auto(Outcome) limited = RUN("sh", "-c", "sleep 0.05; ulimit -f 0; exec \"$0\"", COROLINT_PROGRAM);
    shell("test -z \"$(find .cache -type f)\"");
    g_auto(Outcome) usual = RUN_COROLINT(".");
    ck_assert_int_eq(limited.status, 1);
    ck_assert_str_eq(limited.out, usual.out);
    ck_assert_str_eq(limited.err, usual.err);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("surroundings");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, a_named_folder_is_checked_however_it_is_ignored, 0, G_N_ELEMENTS(ignoring));
    tcase_add_test(tests, other_patterns_still_apply_in_a_named_folder);
    tcase_add_test(tests, sarif_says_failure_only_of_a_run_that_failed);
    tcase_add_test(tests, verbose_escapes_names);
    tcase_add_test(tests, a_limit_on_file_sizes_costs_only_the_cache);
    Suite *suite = suite_create("surroundings");
    suite_add_tcase(suite, tests);
    return suite;
}
