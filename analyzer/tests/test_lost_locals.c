/*
 * The linter must report exactly the locals that random coroutines lose when they run.
 * COROLINT_SEED in the environment picks other coroutines.
 */
#include "support/faults.h"
#include "support/marks.h"
#include "support/random_coroutine.h"
#include "support/seed.h"
#include "support/suite.h"

enum { COROUTINES_PER_DIALECT = 200, COROUTINES_PER_FEATURE = 60 };

static guint count_of(const char *text, const char *part)
{
    g_auto(GStrv) pieces = g_strsplit(text, part, -1);
    return g_strv_length(pieces) - 1;
}

static void assert_marks_hold(const char *path, const char *text)
{
    scratch_write(path, text);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (void *)path);
    int status = 0;
    json_auto_t *report = check_files(paths, "", &status);
    g_autofree char *wrong = disagreements(report, path, text);
    g_autofree char *folder = g_get_current_dir();
    ck_assert_msg(!*wrong, "seed %u, kept in %s:\n%.3000s", test_seed(), folder, wrong);
}

static void assert_agreement(const struct dialect *dialect, unsigned features, int coroutine_count)
{
    g_autofree char *text = random_case(dialect, features, coroutine_count);

    /* Both answers must be common, or agreeing would prove little. */
    guint declared = count_of(text, "int v") + count_of(text, "pair v");
    guint lost = count_of(text, "// expect:");
    ck_assert_msg(lost > declared / 10 && lost < declared * 9 / 10, "%u of %u are lost", lost, declared);

    assert_marks_hold(dialect->file_name, text);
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

START_TEST(it_agrees_where_a_callee_may_not_write)
{
    assert_agreement(&dialects[_i], FEATURE_CALLEES | FEATURE_OPTIONAL_WRITES, COROUTINES_PER_FEATURE);
}
END_TEST

START_TEST(conditions_count_among_hundreds_of_lost_locals)
{
    enum { LOCALS = 600 };
    g_autoptr(GString) text =
        g_string_new("// rules: local-across-await\n" THREAD_MACROS "int sample(void); void emit(int);\n"
                     "int run(int *at, int is_on) {\nint guarded;\n");
    for (int i = 0; i < LOCALS; i++)
        g_string_append_printf(text, "int v%d; // expect: local-across-await\n", i);
    g_string_append(text, "BEGIN(at);\nguarded = sample();\n");
    for (int i = 0; i < LOCALS; i++)
        g_string_append_printf(text, "v%d = sample();\n", i);
    g_string_append(text, "YIELD(at);\n");
    for (int i = 0; i < LOCALS; i++)
        g_string_append_printf(text, "emit(v%d);\n", i);
    g_string_append(text, "if (is_on) guarded = sample();\nif (is_on) emit(guarded);\nEND(at);\n}\n");
    assert_marks_hold("a.c", text->str);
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
    tcase_add_loop_test(tests, it_agrees_where_a_callee_may_not_write, 0, C_DIALECT_COUNT);
    tcase_add_test(tests, conditions_count_among_hundreds_of_lost_locals);
    Suite *suite = suite_create("lost locals");
    suite_add_tcase(suite, tests);
    return suite;
}
