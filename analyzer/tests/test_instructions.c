/* What functions are lowered to, by the text of their graphs. */
#include "shapes/coroutine.h"
#include "support/faults.h"
#include "support/loading.h"
#include "support/suite.h"

static const struct {
    const char *code, *steps;
} lowerings[] = {
    {"int f(int *p) { int b[2]; b[1] = p[3] + 1; return b[*p]; }", "1: declare b -> 2\n"
                                                                   "2: load p -> 3\n"
                                                                   "3: load p*[3] -> 4\n"
                                                                   "4: store b[1] = +(%3, 1) -> 5\n"
                                                                   "5: load p -> 6\n"
                                                                   "6: load p* -> 7\n"
                                                                   "7: load b[] -> 8\n"
                                                                   "8: return %7 -> 9\n"
                                                                   "9: end\n"},
    {"struct s { int n; struct s *next; };\nvoid f(struct s *s) { int *n = &s->n; *n += s->next->n; }",
     "1: load s -> 2\n"
     "2: store n = &s*.n -> 3\n"
     "3: load s -> 4\n"
     "4: load s*.next -> 5\n"
     "5: load s*.next*.n -> 6\n"
     "6: load n -> 7\n"
     "7: load s*.n -> 8\n"
     "8: store s*.n = +(%7, %5) -> 9\n"
     "9: end\n"},
    {"int g(int);\nint f(int a) { return a > 1 && !g(a) ? 5 : -1; }",
     "1: load a -> 2\n"
     "2: branch >(%1, 1) -> true 4, false 10\n"
     "4: load a -> 5\n"
     "5: call g(%4) -> 6\n"
     "6: branch %5 -> true 10, false 10\n"
     "10: return choice(&&(>(%1, 1), !(%5)), 5, -1) -> 11\n"
     "11: end\n"},
    {"int f(int a) { switch (a) { case 7: return 1; } while (a--) (void)sizeof a; return 0; }",
     "1: load a -> 2\n"
     "2: branch %1 -> default 7, case 7: 4\n"
     "4: return 1 -> 14\n"
     "7: load a -> 8\n"
     "8: store a = -(%7, 1) -> 9\n"
     "9: branch +(a, 1) -> true 7, false 13\n"
     "13: return 0 -> 14\n"
     "14: end\n"},
    {"void abort(void);\nvoid f(void (*g)(int *), int a) { g(&a); abort(); a = 1; }", "1: load g -> 2\n"
                                                                                      "2: call %1(&a) -> 3\n"
                                                                                      "3: call abort()\n"},
    {"int take(void *, int);\n#define xSemaphoreTake(s, t) take((s), (t))\nvoid f(void *s) { xSemaphoreTake(s, 2); }",
     "1: load s -> 2\n"
     "2: call xSemaphoreTake(%1, 2) -> 3\n"
     "3: end\n"},
    {THREAD_MACROS "int f(int *at) { BEGIN(at); YIELD(at); END(at); }",
     "1: load at -> 2\n"
     "2: load at* -> 3\n"
     "3: branch %2 -> case 0: 6\n"
     "6: load at -> 7\n"
     "7: store at* = 6 -> 8\n"
     "8: return 0 -> 15\n"
     "13: return 1 -> 14\n"
     "14: end\n"
     "15: suspend -> resume 13, leave 14\n"},
};

START_TEST(a_function_is_lowered_to_steps_on_places)
{
    scratch_write("a.c", lowerings[_i].code);
    struct unit *unit = LOAD("a.c", NO_FLAGS);
    g_autoptr(Program) program = program_new(unit, NULL);
    const struct coroutine *coroutine = first_coroutine_of(program, unit->functions->pdata[0]);
    g_autofree char *text =
        graph_text(coroutine ? coroutine->graph : graph_of(program, unit->functions->pdata[0]));
    ck_assert_str_eq(text, lowerings[_i].steps);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("instructions");
    tcase_add_checked_fixture(tests, loading_begin, loading_end);
    tcase_add_loop_test(tests, a_function_is_lowered_to_steps_on_places, 0, G_N_ELEMENTS(lowerings));
    Suite *suite = suite_create("instructions");
    suite_add_tcase(suite, tests);
    return suite;
}
