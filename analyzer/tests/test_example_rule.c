/* The example in docs/adding-a-rule.md is this code, and finds what the page says. */
#include "analysis/typestate.h"
#include "rules/lint.h"
#include "support/faults.h"
#include "support/loading.h"
#include "support/suite.h"

static bool gets_new_memory(const struct tracked *tracked, const struct path *path)
{
    return path->step->kind == STEP_STORE && path->step->place == tracked->object->parent;
}

static bool is_read(const struct tracked *tracked, const struct path *path)
{
    return path->step->kind == STEP_LOAD && places_overlap(path->step->place, tracked->object);
}

enum { FREED, RESUMED };

static const struct transition left_alone[] = {
    {ANY_STATE, gets_new_memory, STOP},
    {FREED, is_suspended, RESUMED},
    {RESUMED, is_read, FAULT},
    {0},
};

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        const struct place *memory = argument_target(step, 0);
        const struct effect *freeing = find_freeing(step, memory, NULL);
        const struct step *read =
            freeing ? first_fault(left_alone, (struct tracked){step, memory, freeing}) : NULL;
        if (!read)
            continue;
        struct finding *finding =
            lint_report(lint, read->span, place_name(lint, memory), "was freed by an earlier poll");
        lint_note(lint, finding, step->span, "it is freed here");
        note_calls(lint, finding, freeing->clause->witness, "frees it");
    }
}

START_TEST(the_page_shows_this_code)
{
    g_autofree char *page = scratch_read(PROJECT_ROOT "/docs/adding-a-rule.md");
    g_autofree char *own = scratch_read(PROJECT_ROOT "/analyzer/tests/test_example_rule.c");
    g_auto(GStrv) parts = g_strsplit(page, "```", -1);
    ck_assert_uint_gt(g_strv_length(parts), 2);
    ASSERT_CONTAINS(parts[1], "static void check(");
    ck_assert_ptr_nonnull(strstr(own, parts[1] + strlen("c")));
}
END_TEST

START_TEST(it_reports_a_read_in_a_later_poll_and_no_other)
{
    scratch_write("a.c", THREAD_MACROS "void free(void *), *malloc(unsigned long);\n"
                                       "static void release(int *p) { free(p); }\n"
                                       "int *a, *b;\n"
                                       "int run(int *at) { BEGIN(at); release(a); free(b); YIELD(at);\n"
                                       "b = malloc(4); return *a + *b; END(at); }\n");
    struct unit *unit = LOAD("a.c", NO_FLAGS);
    g_autoptr(Program) program = program_new(unit, NULL);
    g_autoptr(Report) report = report_new();
    g_autoptr(GHashTable) reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct function *run = unit->functions->pdata[1];
    struct lint lint = {.program = program,
                        .report = report,
                        .rule = &(struct rule){.id = "example"},
                        .function = run,
                        .reported = reported};
    check(&lint, first_coroutine_of(program, run));
    ck_assert_uint_eq(report->findings->len, 1);
    const struct finding *finding = report->findings->pdata[0];
    ck_assert_str_eq(finding->message, "'*a' was freed by an earlier poll");
    ck_assert_str_eq(g_array_index(finding->notes, struct note, 1).message,
                     "'release' calls 'free', which frees it");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("example rule");
    tcase_add_checked_fixture(tests, loading_begin, loading_end);
    tcase_add_test(tests, the_page_shows_this_code);
    tcase_add_test(tests, it_reports_a_read_in_a_later_poll_and_no_other);
    Suite *suite = suite_create("example rule");
    suite_add_tcase(suite, tests);
    return suite;
}
