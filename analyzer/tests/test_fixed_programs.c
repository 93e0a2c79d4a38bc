/*
 * Random faulty coroutines, once fixed, must print what they print when nothing suspends.
 * COROLINT_SEED in the environment picks other coroutines.
 */
#include "support/awkward_program.h"
#include "support/faults.h"
#include "support/faulty_program.h"
#include "support/seed.h"
#include "support/suite.h"

#include <string.h>

enum { COROUTINES_PER_FLAVOUR = 40, COROUTINES_PER_STANDARD = 60 };

static void run_as(const char *mode, const char *output)
{
    g_auto(Outcome) build = RUN(C_COMPILER, mode, "-I", REFERENCE_HEADERS, "-o", "program", "program.c");
    ck_assert_msg(build.status == 0, "%.3000s", build.err);
    g_auto(Outcome) run = RUN("./program");
    ck_assert_msg(run.status == 0, "%.3000s", run.err);
    ck_assert_uint_gt(strlen(run.out), (size_t)2 * COROUTINES_PER_FLAVOUR);
    scratch_write(output, run.out);
}

/* Initialisers with effects, and statics, are unsafe to move, but here they must come out right. */
static char *fixed_text(void)
{
    g_auto(Outcome) run = RUN_COROLINT("--fix", "--unsafe-fixes", "--no-cache", "program.c");
    ck_assert_msg(run.status == 0, "%.2000s%.1000s", run.out, run.err);
    return scratch_read("program.c");
}

START_TEST(fixed_coroutines_compute_what_plain_functions_do)
{
    enum flavour flavour = (enum flavour)_i;
    g_autoptr(GRand) random = seeded_random(_i);
    g_autofree char *faulty = faulty_program(random, flavour, COROUTINES_PER_FLAVOUR);
    scratch_write("harness.h", faulty_program_harness);
    scratch_write("program.c", faulty);
    run_as("-DSTRAIGHT", "expected");

    g_autofree char *fixed = fixed_text();
    ck_assert_msg(!g_str_equal(fixed, faulty), "nothing was fixed");
    run_as("-USTRAIGHT", "actual");
    g_auto(Outcome) difference = RUN("diff", "expected", "actual");
    ck_assert_msg(difference.status == 0, "each line is a coroutine's output:\n%.3000s", difference.out);

    g_autofree char *again = fixed_text();
    ck_assert_msg(g_str_equal(again, fixed), "a second --fix changed the file");
}
END_TEST

static const struct dialect {
    const char *steps, *runs, *standard, *strictness;
} dialects[STANDARD_COUNT] = {
    [STANDARD_C89] = {"steps.c", "runs.c", "-std=c89", "-pedantic-errors"},
    [STANDARD_C17] = {"steps.c", "runs.c", "-std=c17", "-pedantic-errors"},
    [STANDARD_CXX] = {"steps.cpp", "runs.cpp", "-std=c++17", "-fno-exceptions"},
};

static void build_project(const struct dialect *dialect, const char *mode, const char *program)
{
    g_auto(Outcome) build = RUN(C_COMPILER, dialect->standard, dialect->strictness, mode, "-o", program,
                                dialect->steps, dialect->runs);
    ck_assert_msg(build.status == 0, "%.3000s", build.err);
}

/* Only the file of the coroutines is checked, as in an editor. Gives the functions that still have findings.
 */
static GHashTable *fix_safely(const struct dialect *dialect)
{
    g_auto(Outcome) run = RUN_COROLINT("--fix", "--format", "json", dialect->steps, "--", dialect->standard);
    ck_assert_msg(run.status == 1, "%.3000s", run.err);
    ck_assert_msg(!strstr(run.err, "could not be read"), "%.3000s", run.err);
    json_auto_t *report = parse_json(run.out);
    const json_t *findings = json_object_get(report, "findings");
    GHashTable *faulty = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        g_hash_table_insert(faulty, g_strdup(json_string_value(json_object_get(finding, "function"))),
                            json_dumps(finding, 0));
    }
    return faulty;
}

static void run_coroutines(GPtrArray *command, const char *program, const char *output)
{
    g_free(command->pdata[0]);
    command->pdata[0] = g_strdup(program);
    g_auto(Outcome) run = run_program((const char *const *)command->pdata);
    ck_assert_msg(run.status == 0, "%s: exit %d", program, run.status);
    scratch_write(output, run.out);
}

START_TEST(safe_fixes_damage_nothing_and_cure_the_ordinary)
{
    const struct dialect *dialect = &dialects[_i];
    g_autoptr(GRand) random = seeded_random(_i);
    g_auto(AwkwardProject) project = awkward_project(random, (enum standard)_i, COROUTINES_PER_STANDARD);
    scratch_write("jobs.h", project.header->str);
    scratch_write(dialect->steps, project.steps->str);
    scratch_write(dialect->runs, project.runs->str);
    build_project(dialect, "-DSTRAIGHT", "straight");
    g_autoptr(GHashTable) faulty = fix_safely(dialect);
    build_project(dialect, "-USTRAIGHT", "fixed");

    g_autoptr(GPtrArray) command = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_ptr_array_add(command, NULL);
    for (int number = 0; number < COROUTINES_PER_STANDARD; number++) {
        g_autofree char *name = g_strdup_printf("step%d", number);
        const char *finding = g_hash_table_lookup(faulty, name);
        ck_assert_msg(!finding || !g_array_index(project.is_ordinary, bool, number), "not fixed: %.3000s",
                      finding);
        if (!finding)
            g_ptr_array_add(command, g_strdup_printf("%d", number));
    }
    run_coroutines(command, "./straight", "expected");
    run_coroutines(command, "./fixed", "actual");
    g_auto(Outcome) difference = RUN("diff", "expected", "actual");
    ck_assert_msg(difference.status == 0, "%.3000s", difference.out);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("fixed programs");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, fixed_coroutines_compute_what_plain_functions_do, 0, FLAVOUR_COUNT);
    tcase_add_loop_test(tests, safe_fixes_damage_nothing_and_cure_the_ordinary, 0, STANDARD_COUNT);
    Suite *suite = suite_create("fixed programs");
    suite_add_tcase(suite, tests);
    return suite;
}
