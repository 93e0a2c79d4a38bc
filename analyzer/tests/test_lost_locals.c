/*
 * The linter must report exactly the locals that random coroutines lose when they run.
 * COROLINT_SEED in the environment picks other coroutines.
 */
#include "support/marks.h"
#include "support/random_coroutine.h"
#include "support/scratch.h"
#include "support/seed.h"
#include "support/suite.h"

enum { COROUTINES_PER_DIALECT = 200, COROUTINES_PER_FEATURE = 60 };

static guint count_of(const char *text, const char *part)
{
    g_auto(GStrv) pieces = g_strsplit(text, part, -1);
    return g_strv_length(pieces) - 1;
}

static void assert_agreement(const struct dialect *dialect, unsigned features, int coroutine_count)
{
    g_autofree char *text = random_case(dialect, features, coroutine_count);
    scratch_write(dialect->file_name, text);

    /* Both answers must be common, or agreeing would prove little. */
    guint declared = count_of(text, "int v") + count_of(text, "pair v");
    guint lost = count_of(text, "// expect:");
    ck_assert_msg(lost > declared / 10 && lost < declared * 9 / 10, "%u of %u are lost", lost, declared);

    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (void *)dialect->file_name);
    int status = 0;
    json_auto_t *report = check_files(paths, "", &status);
    g_autofree char *wrong = disagreements(report, dialect->file_name, text);
    g_autofree char *folder = g_get_current_dir();
    ck_assert_msg(!*wrong, "seed %u, kept in %s:\n%.3000s", test_seed(), folder, wrong);
}

START_TEST(linter_agrees_with_execution)
{
    assert_agreement(&dialects[_i], 0, COROUTINES_PER_DIALECT);
}
END_TEST

START_TEST(it_agrees_through_pointers)
{
    assert_agreement(&dialects[_i], FEATURE_POINTERS, COROUTINES_PER_FEATURE);
}
END_TEST

START_TEST(it_agrees_on_elements)
{
    assert_agreement(&dialects[_i], FEATURE_ARRAYS, COROUTINES_PER_FEATURE);
}
END_TEST

START_TEST(it_agrees_through_callees)
{
    assert_agreement(&dialects[_i], FEATURE_CALLEES, COROUTINES_PER_FEATURE);
}
END_TEST

START_TEST(it_agrees_with_all_of_those)
{
    assert_agreement(&dialects[_i], USUAL_FEATURES, COROUTINES_PER_FEATURE);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("lost locals");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, linter_agrees_with_execution, 0, DIALECT_COUNT);
    tcase_add_loop_test(tests, it_agrees_through_pointers, 0, C_DIALECT_COUNT);
    tcase_add_loop_test(tests, it_agrees_on_elements, 0, C_DIALECT_COUNT);
    tcase_add_loop_test(tests, it_agrees_through_callees, 0, C_DIALECT_COUNT);
    tcase_add_loop_test(tests, it_agrees_with_all_of_those, 0, C_DIALECT_COUNT);
    Suite *suite = suite_create("lost locals");
    suite_add_tcase(suite, tests);
    return suite;
}
