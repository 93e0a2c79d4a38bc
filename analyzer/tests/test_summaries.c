/* Summaries by their text: those of bodies, and those of models. */
#include "analysis/solver.h"
#include "model/summary_packing.h"
#include "support/faults.h"
#include "support/loading.h"
#include "support/suite.h"

#define DECLARATIONS \
    "struct s { int a, b, *p; struct s *next; };\n" \
    "int pthread_mutex_lock(void *), pthread_mutex_trylock(void *), pthread_mutex_unlock(void *), sample(void);\n" \
    "void free(void *), usleep(int), delayMicroseconds(int), exit(int), unseen(int *);\n"

/* Each is about the last function. */
static const struct {
    const char *code;
    struct question question;
    const char *summary;
} bodies[] = {
    {"void f(struct s *s) { s->a = s->b; }", {TOPIC_ACCESS, "$1", NULL}, "may read $1.b; write $1.a"},
    {"void f(int *p) { if (p) *p = 1; }", {TOPIC_ACCESS, "$1", NULL}, "write $1"},
    {"void f(int *p) { if (sample()) *p = 1; }", {TOPIC_ACCESS, "$1", NULL}, "may write partly $1"},
    {"int f(int *p) { if (sample()) return -1; *p = 1; return 0; }",
     {TOPIC_ACCESS, "$1", NULL},
     "may write partly $1 if result is -1"},
    {"void f(struct s *s, int *q) { s->a = q - s->p; }",
     {TOPIC_ACCESS, "$1", NULL},
     "may read $1.p; write $1.a in $1.p"},
    {"int f(int a, int b) { if (a < b) return a; return b; }", {TOPIC_RETURN, "$2", NULL}, "may at_most $2"},
    {"int f(int a, int b) { if (a > b) return a; return b; }", {TOPIC_RETURN, "$2", NULL}, ""},
    {"void f(int *p) { *p += 4; }", {TOPIC_ACCESS, "$1", NULL}, "read write $1 = 4"},
    {"void f(struct s *s) { unseen(&s->b); }", {TOPIC_ACCESS, "$1", NULL}, "may use $1.b"},
    {"int n;\nstatic void g(void) { n = 0; }\nvoid f(void) { g(); }", {TOPIC_ACCESS, "@n", NULL}, "write @n"},
    {"void f(int *a, int *b, int n) { if (n) f(b, a, n - 1); else sample() ? unseen(a) : (void)(*b = *b); }",
     {TOPIC_ACCESS, "$1", NULL},
     "may read write use $1; may use $1+?"},
    {THREAD_MACROS "int f(int *at, int *p) { BEGIN(at); *p = 1; YIELD(at); END(at); }",
     {TOPIC_ACCESS, "$2", NULL},
     "may write resumes early $2"},
    {"void f(struct s *s, int *p) { s->p = p + 1; }", {TOPIC_ESCAPE, "$2", NULL}, "may keep $2 in $1.p"},
    {"void f(struct s *s, int *p) { s->p = p; s->p = 0; }", {TOPIC_ESCAPE, "$2", NULL}, "may unlink $2"},
    {"int *f(int *p) { return p; }", {TOPIC_ESCAPE, "$1", NULL}, "may keep $1 in result"},
    {"struct s *all;\nvoid f(struct s *s) { s->next = all; all = s; }",
     {TOPIC_ESCAPE, "$1", NULL},
     "may keep link $1 in @all"},
    {"void f(struct s *s) { if (s) free(s); }", {TOPIC_FREE, "$1", NULL}, "free $1"},
    {"int f(struct s *s) { if (--s->a) return 0; free(s); return 1; }",
     {TOPIC_FREE, "$1", NULL},
     "may free $1 if result is 1"},
    {"int f(struct s *s) { return !pthread_mutex_trylock(&s->a); }",
     {TOPIC_LOCK, NULL, NULL},
     "may lock $1.a if result is 1"},
    {"void f(struct s *s) { pthread_mutex_unlock(&s->a); pthread_mutex_lock(&s->b); pthread_mutex_unlock(&s->b); }",
     {TOPIC_LOCK, NULL, NULL},
     "may unlock $1.a"},
    {"void f(int waits) { if (waits) usleep(1); }", {TOPIC_BLOCK, NULL, NULL}, "may block"},
    {"void f(int waits) { if (waits) usleep(1); }", {TOPIC_BLOCK, NULL, "#1=0"}, ""},
    {"void f(int us) { delayMicroseconds(us); }", {TOPIC_BLOCK, NULL, "#1=5"}, ""},
    {"void f(int us) { delayMicroseconds(us); }", {TOPIC_BLOCK, NULL, "#1=5000"}, "may block"},
    {"static void g(void) { exit(1); }\nvoid f(void) { g(); }", {TOPIC_NORETURN, NULL, NULL}, "noreturn"},
    {"void f(void) { if (sample()) exit(1); }", {TOPIC_NORETURN, NULL, NULL}, ""},
    {"int f(struct s *s) { if (s->a == 2) return 0; s->a = -1; return 1; }",
     {TOPIC_RETURN, NULL, "$1.a=1"},
     "may return $1.a = -1 if result is 1"},
    {THREAD_MACROS "int f(struct s *s) { BEGIN(&s->a); YIELD(&s->a); END(&s->a); }",
     {TOPIC_SUSPEND, NULL, NULL},
     "may suspend finish $1.a if result is 0"},
};

START_TEST(a_body_gives_its_summary_which_survives_packing)
{
    g_autofree char *code = g_strconcat(DECLARATIONS, bodies[_i].code, NULL);
    scratch_write("a.c", code);
    struct unit *unit = LOAD("a.c", NO_FLAGS);
    g_autoptr(Program) program = program_new(unit, NULL);
    const struct summary *summary =
        summary_of(program, unit->functions->pdata[unit->functions->len - 1], bodies[_i].question);
    g_autofree char *text = summary_text(summary);
    ck_assert_str_eq(text, bodies[_i].summary);
    g_autoptr(GVariant) packed = g_variant_ref_sink(summary_pack(summary));
    ck_assert(summaries_equal(summary_unpack(program->arena, packed), summary));
}
END_TEST

START_TEST(no_depth_of_calls_hides_an_effect)
{
    enum { DEPTH = 3000 };
    g_autoptr(GString) code = g_string_new(DECLARATIONS "void f0(int *p) { usleep(*p); }\n");
    for (int i = 1; i <= DEPTH; i++)
        g_string_append_printf(code, "void f%d(int *p) { f%d(p); }\n", i, i - 1);
    scratch_write("a.c", code->str);
    struct unit *unit = LOAD("a.c", NO_FLAGS);
    g_autoptr(Program) program = program_new(unit, NULL);
    struct function *top = unit->functions->pdata[DEPTH];
    ck_assert(summary_of(program, top, (struct question){TOPIC_ACCESS, "$1", NULL})->kinds == EFFECT_READ);
    const struct summary *blocking = summary_of(program, top, (struct question){.topic = TOPIC_BLOCK});
    ck_assert_uint_eq(blocking->clauses->len, 1);
    int calls = 0;
    for (const struct witness *call = ((const struct clause *)blocking->clauses->pdata[0])->witness; call;
         call = call->next)
        calls++;
    ck_assert_int_eq(calls, DEPTH + 1);
}
END_TEST

START_TEST(a_recursion_along_a_list_or_an_array_settles)
{
    scratch_write(
        "a.c", DECLARATIONS
        "void f(struct s *s, int *p, int n) { *p = 0; pthread_mutex_unlock(&s->a); if (n) f(s->next, p + 1, n * 2); }");
    struct unit *unit = LOAD("a.c", NO_FLAGS);
    g_autoptr(Program) program = program_new(unit, NULL);
    struct function *function = unit->functions->pdata[0];
    g_autofree char *writes =
        summary_text(summary_of(program, function, (struct question){TOPIC_ACCESS, "$2", NULL}));
    ASSERT_CONTAINS(writes, "$2+?");
    g_autofree char *locks =
        summary_text(summary_of(program, function, (struct question){TOPIC_LOCK, NULL, "#3=1"}));
    ck_assert_msg(g_str_has_suffix(locks, "may unlock"), "%s", locks);
}
END_TEST

START_TEST(every_built_in_model_is_well_formed)
{
    struct arena *arena = arena_new();
    for (const char *const *line = builtin_models; *line; line++) {
        const char *colon = strstr(*line, ": ");
        const struct summary *model = colon ? summary_parse(arena, colon + 1, NULL) : NULL;
        ck_assert_msg(model && model->kinds, "%s", *line);
        g_autofree char *text = summary_text(model);
        ck_assert_msg(summaries_equal(model, summary_parse(arena, text, NULL)), "%s", text);
    }
    arena_free(arena);
}
END_TEST

START_TEST(two_definitions_keep_shared_harm_and_either_ones_good)
{
    struct arena *arena = arena_new();
    g_autofree char *text =
        summary_text(summaries_meet(arena, summary_parse(arena, "read $1; read $2; write $3; block", NULL),
                                    summary_parse(arena, "read $1.a; unlock $4", NULL)));
    ck_assert_str_eq(text, "may read $1; may clobber $3; may read $1.a; may unlock $4");
    arena_free(arena);
}
END_TEST

#define USING(declarations, before, after) \
    THREAD_MACROS declarations "\nint run(int *at) {\nint n; BEGIN(at);\n" before "\nYIELD(at);\n" after \
                               "\nEND(at);\n}\n"

static const struct {
    const char *config, *code, *findings;
} configured[] = {
    {"models: {send: read $1}", USING("void send(int *);", "n = 1;", "send(&n);"),
     "a.c:8:local-across-await"},
    {"models: {get: write $1}", USING("static int get(int *p) { return *p; }", "n = 1;", "get(&n);"), ""},
    {"models:\n  rest: block if $1 is not 0", USING("void rest(int);", "rest(0);", "rest(5);"),
     "a.c:11:blocking-call"},
    {"models: {usleep: ''}", USING("void usleep(int);", "usleep(5);", ""), ""},
    {"models:\n  GRAB: lock $1 if result is 1",
     USING("int in(int, void *);\n#define GRAB(m) in(0, m)", "if (!GRAB(&n)) return 1;", ""),
     "a.c:10:lock-across-await"},
    {"lock_calls: [xSemaphoreTake]",
     USING("int xSemaphoreTake(void *, int);", "if (xSemaphoreTake(at, 0)) return 1;", ""), ""},
    {"lock_calls: [xSemaphoreTake]",
     USING("int xSemaphoreTake(void *, int);", "if (!xSemaphoreTake(at, 0)) return 1;", ""),
     "a.c:9:lock-across-await"},
    {"blocking_calls: [show]", USING("static int show(int *p) { return *p; }", "n = 1;", "show(&n);"),
     "a.c:8:local-across-await a.c:11:blocking-call"},
    {"freeing_calls: [put]", USING("void put(void *, char *pool);", "put(at, \"pool\");", ""),
     "a.c:9:state-freed"},
};

START_TEST(a_config_models_functions_and_macros)
{
    scratch_write(".corolint.yaml", configured[_i].config);
    scratch_write("a.c", configured[_i].code);
    EXPECT_FINDINGS(*configured[_i].findings != '\0', configured[_i].findings, "a.c");
}
END_TEST

START_TEST(a_faulty_model_is_refused)
{
    scratch_write("a.c", "");
    scratch_write(".corolint.yaml", "models:\n  send: reads $1\n");
    EXPECT_REFUSAL(":2:9: 'reads $1' is not understood at 'reads'", "a.c");
    scratch_write(".corolint.yaml", "models:\n  send: lock $0\n");
    EXPECT_REFUSAL("is not understood at '$0'", "a.c");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("summaries");
    tcase_add_checked_fixture(tests, loading_begin, loading_end);
    tcase_add_loop_test(tests, a_body_gives_its_summary_which_survives_packing, 0, G_N_ELEMENTS(bodies));
    tcase_add_test(tests, a_recursion_along_a_list_or_an_array_settles);
    tcase_add_test(tests, no_depth_of_calls_hides_an_effect);
    tcase_add_test(tests, every_built_in_model_is_well_formed);
    tcase_add_test(tests, two_definitions_keep_shared_harm_and_either_ones_good);
    tcase_add_loop_test(tests, a_config_models_functions_and_macros, 0, G_N_ELEMENTS(configured));
    tcase_add_test(tests, a_faulty_model_is_refused);
    Suite *suite = suite_create("summaries");
    suite_add_tcase(suite, tests);
    return suite;
}
