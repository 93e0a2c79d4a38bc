/*
 * Random faulty coroutines, once fixed, must print what they print when nothing suspends.
 * COROLINT_SEED in the environment picks other coroutines.
 */
#include "support/faulty_program.h"
#include "support/scratch.h"
#include "support/suite.h"

#include <string.h>

enum { DEFAULT_SEED = 1, COROUTINES_PER_FLAVOUR = 40 };

static void run_as(const char *mode, const char *output)
{
    g_auto(Outcome) build = RUN(C_COMPILER, mode, "-I", REFERENCE_HEADERS, "-o", "program", "program.c");
    ck_assert_msg(build.status == 0, "%.3000s", build.err);
    g_auto(Outcome) run = RUN("./program");
    ck_assert_msg(run.status == 0, "%.3000s", run.err);
    ck_assert_uint_gt(strlen(run.out), (size_t)2 * COROUTINES_PER_FLAVOUR);
    scratch_write(output, run.out);
}

static char *fixed_text(enum flavour flavour)
{
    g_auto(Outcome) run = RUN_COROLINT("--fix", "--no-cache", "program.c",
                                       flavour == FLAVOUR_LIBRARY_STRUCT ? "--unsafe-fixes" : NULL);
    ck_assert_msg(run.status == 0, "%.2000s%.1000s", run.out, run.err);
    return scratch_read("program.c");
}

START_TEST(fixed_coroutines_compute_what_plain_functions_do)
{
    enum flavour flavour = (enum flavour)_i;
    const char *seed = g_getenv("COROLINT_SEED");
    g_autoptr(GRand) random =
        g_rand_new_with_seed(seed ? (guint32)g_ascii_strtoull(seed, NULL, 10) : DEFAULT_SEED);
    g_autofree char *faulty = faulty_program(random, flavour, COROUTINES_PER_FLAVOUR);
    scratch_write("harness.h", faulty_program_harness);
    scratch_write("program.c", faulty);
    run_as("-DSTRAIGHT", "expected");

    g_autofree char *fixed = fixed_text(flavour);
    ck_assert_msg(!g_str_equal(fixed, faulty), "nothing was fixed");
    run_as("-USTRAIGHT", "actual");
    g_auto(Outcome) difference = RUN("diff", "expected", "actual");
    ck_assert_msg(difference.status == 0, "each line is a coroutine's output:\n%.3000s", difference.out);

    g_autofree char *again = fixed_text(flavour);
    ck_assert_msg(g_str_equal(again, fixed), "a second --fix changed the file");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("fixed programs");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, fixed_coroutines_compute_what_plain_functions_do, 0, FLAVOUR_COUNT);
    Suite *suite = suite_create("fixed programs");
    suite_add_tcase(suite, tests);
    return suite;
}
