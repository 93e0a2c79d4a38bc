/* Coroutines of <std/async/coro.h>, polled by hand. */
#include "support/scratch.h"
#include "support/suite.h"

#include <signal.h>
#include <std/async/coro.h>
#include <stdbool.h>

struct pair {
    int first, second;
};

/* Pending `waits` times. Its `future` is not the first member. */
struct gate {
    int waits, polls, drops;
    ASYNC_FUTURE(struct pair);
};

static enum async_poll gate_poll(struct gate *self, struct async_context *cx G_GNUC_UNUSED)
{
    self->output = (struct pair){++self->polls, self->waits};
    return self->polls > self->waits ? ASYNC_READY : ASYNC_PENDING;
}

static void gate_drop(struct gate *self)
{
    self->drops++;
}

ASYNC_IMPLEMENT(gate);

#define LAST_POINT 3

struct walk {
    ASYNC_FUTURE(struct pair);
    int state, entries, starts;
    bool takes_detour;
    struct gate gate;
    struct pair seen;
};

static enum async_poll walk_poll(struct walk *self, struct async_context *cx)
{
    self->entries++;
    ASYNC_BEGIN(self->state, LAST_POINT);
    self->starts++;
    self->gate = (struct gate){.future = ASYNC_METHODS(gate), .waits = 2};
    AWAIT_INTO(LAST_POINT, self->seen, self->gate);
    self->gate = (struct gate){.future = ASYNC_METHODS(gate), .waits = 1};
    switch (self->starts) {
    case 1:
        if (self->takes_detour)
            AWAIT(1, self->gate);
        else
            ASYNC_YIELD(2);
        break;
    default:
        ck_abort();
    }
    ASYNC_RETURN((struct pair){self->seen.first, self->state});
    ASYNC_END;
}

static void walk_drop(struct walk *self)
{
    if (self->state == 1 || self->state == LAST_POINT)
        async_drop(&self->gate.future);
    self->state = ASYNC_DONE;
}

ASYNC_IMPLEMENT(walk);

static void count_wake(void *count)
{
    ++*(int *)count;
}

START_TEST(resumes_at_each_point)
{
    int wakes = 0;
    struct async_context cx = {.waker = {count_wake, &wakes}};
    struct walk walk = {.future = ASYNC_METHODS(walk), .takes_detour = _i};
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(async_poll(&walk.future, &cx), ASYNC_PENDING);
        ck_assert_int_eq(walk.state, LAST_POINT);
        ck_assert_int_eq(walk.seen.first, 0);
    }
    ck_assert_int_eq(async_poll(&walk.future, &cx), ASYNC_PENDING);
    ck_assert_int_eq(walk.state, walk.takes_detour ? 1 : 2);
    ck_assert_int_eq(async_poll(&walk.future, &cx), ASYNC_READY);
    ck_assert_int_eq(walk.state, ASYNC_DONE);
    ck_assert_int_eq(walk.output.first, 3);
    ck_assert_int_eq(walk.output.second, walk.takes_detour ? 1 : 2);
    ck_assert_int_eq(walk.entries, 4);
    ck_assert_int_eq(walk.starts, 1);
    ck_assert_int_eq(wakes, walk.takes_detour ? 0 : 1);
}
END_TEST

START_TEST(drop_reaches_the_child_and_reset_starts_again)
{
    struct async_context cx = {0};
    struct walk walk = {.future = ASYNC_METHODS(walk)};
    ck_assert_int_eq(async_poll(&walk.future, &cx), ASYNC_PENDING);
    async_drop(&walk.future);
    ck_assert_int_eq(walk.gate.drops, 1);
    walk.state = ASYNC_INIT;
    ck_assert_int_eq(async_poll(&walk.future, &cx), ASYNC_PENDING);
    ck_assert_int_eq(walk.starts, 2);
}
END_TEST

/* Compiles a program with that poll body and that main() to ./program. */
static Outcome compile(const char *body, const char *main_body)
{
    g_autofree char *text =
        g_strdup_printf("#include <std/async/coro.h>\n"
                        "struct job { ASYNC_FUTURE(int); int state; };\n"
                        "enum async_poll job_poll(struct job *self, struct async_context *cx) { %s }\n"
                        "void job_drop(struct job *self) { self->state = ASYNC_DONE; }\n"
                        "ASYNC_IMPLEMENT(job);\n"
                        "static struct async_context cx;\n"
                        "static struct job job = {.future = ASYNC_METHODS(job)};\n"
                        "static int step(void) { return async_poll(&job.future, &cx); }\n"
                        "int main(void) { %s }\n",
                        body, main_body);
    scratch_write("program.c", text);
    return RUN(C_COMPILER, "-I", REFERENCE_HEADERS, "program.c", "-o", "program");
}

static const char finishing[] = "ASYNC_BEGIN(self->state, 0); ASYNC_RETURN(1); ASYNC_END;";

static const struct {
    const char *body, *main_body, *message;
} aborts[] = {
    {finishing, "step(); step();", "program.c:3: std/async: a coroutine was polled after it completed"},
    {finishing, "async_drop(&job.future); step();", "or was dropped"},
    {finishing, "job.state = 7; step();", "not one of its points"},
    {finishing, "job.future = NULL; step();", "polled before it was made"},
    {finishing, "job.future = NULL; async_drop(&job.future);", "dropped before it was made"},
    {"ASYNC_BEGIN(self->state, 0); ASYNC_END;", "step();", "reached ASYNC_END without ASYNC_RETURN"},
};

START_TEST(misuse_aborts_with_its_cause)
{
    g_auto(Outcome) built = compile(aborts[_i].body, aborts[_i].main_body);
    ck_assert_msg(built.status == 0, "%s", built.err);
    g_auto(Outcome) ran = RUN("./program");
    ck_assert_int_eq(ran.status, 128 + SIGABRT);
    ASSERT_CONTAINS(ran.err, aborts[_i].message);
}
END_TEST

static const struct {
    const char *body, *culprit;
} wrong_numbers[] = {
    {"ASYNC_BEGIN(self->state, 1); ASYNC_YIELD(1); ASYNC_YIELD(1); ASYNC_END;", "async_resume_1"},
    {"ASYNC_BEGIN(self->state, 2); ASYNC_YIELD(1); ASYNC_END;", "async_resume_2"},
    {"ASYNC_BEGIN(self->state, 1); ASYNC_YIELD(1); ASYNC_YIELD(2); ASYNC_END;", "async_point_2"},
    {"ASYNC_BEGIN(self->state, 0); ASYNC_YIELD(0); ASYNC_END;", "async_point_0"},
    {"ASYNC_BEGIN(self->state, 33); ASYNC_END;", "ASYNC_BEGIN_"},
};

START_TEST(wrong_numbers_fail_to_compile_but_parse_for_the_linter)
{
    g_auto(Outcome) built = compile(wrong_numbers[_i].body, "");
    ck_assert_int_ne(built.status, 0);
    ASSERT_CONTAINS(built.err, wrong_numbers[_i].culprit);
    g_auto(Outcome) marked =
        RUN(C_COMPILER, "-I", REFERENCE_HEADERS, "-D__COROLINT__", "-fsyntax-only", "program.c");
    ck_assert_msg(marked.status == 0, "%s", marked.err);
}
END_TEST

START_TEST(every_point_up_to_the_limit_resumes)
{
    g_autoptr(GString) body = g_string_new("ASYNC_BEGIN(self->state, ASYNC_MAX_POINTS);");
    for (int k = 1; k <= ASYNC_MAX_POINTS; k++)
        g_string_append_printf(body, "ASYNC_YIELD(%d); self->output += self->state;", k);
    g_string_append(body, "ASYNC_RETURN(self->output); ASYNC_END;");
    g_auto(Outcome) built =
        compile(body->str, "int n = 0; while (!step()) n++; printf(\"%d %d\", n, job.output);");
    ck_assert_msg(built.status == 0, "%s", built.err);
    g_auto(Outcome) ran = RUN("./program");
    ck_assert_str_eq(ran.out, "32 528");
}
END_TEST

static const char *const dialects[][3] = {
    {C_COMPILER, "-std=c99", PROJECT_ROOT "/testdata/reference/example.c"},
    {C_COMPILER, "-std=gnu17", PROJECT_ROOT "/testdata/reference/example.c"},
    {"c++", "-std=c++11", PROJECT_ROOT "/testdata/reference/example.cpp"},
};

START_TEST(examples_build_without_warnings_and_run)
{
    const char *const *dialect = dialects[_i];
    g_auto(Outcome) built =
        RUN(dialect[0], dialect[1], dialect[2], "-I", REFERENCE_HEADERS, "-Wall", "-Wextra", "-Wshadow",
            "-Wconversion", "-pedantic", "-Werror", "-o", "program");
    ck_assert_msg(built.status == 0, "%.3000s", built.err);
    g_auto(Outcome) ran = RUN("./program");
    ck_assert_str_eq(ran.out, "6\n");
}
END_TEST

START_TEST(the_manual_shows_the_tested_example)
{
    g_autofree char *page = scratch_read(PROJECT_ROOT "/docs/reference-header.md");
    g_autofree char *example = scratch_read(PROJECT_ROOT "/testdata/reference/example.c");
    ck_assert_ptr_nonnull(strstr(page, example));
}
END_TEST

START_TEST(the_linter_reads_the_examples)
{
    g_auto(Outcome) linted = RUN_COROLINT("--strict", PROJECT_ROOT "/testdata/reference");
    ck_assert_msg(linted.status == 0, "%s%s", linted.out, linted.err);
    ASSERT_CONTAINS(linted.err, "2 coroutines");
}
END_TEST

Suite *test_suite(void)
{
    TCase *polled = tcase_create("polled");
    tcase_add_loop_test(polled, resumes_at_each_point, 0, 2);
    tcase_add_test(polled, drop_reaches_the_child_and_reset_starts_again);

    TCase *compiled = tcase_create("compiled");
    tcase_add_checked_fixture(compiled, scratch_enter, scratch_leave);
    tcase_add_loop_test(compiled, misuse_aborts_with_its_cause, 0, G_N_ELEMENTS(aborts));
    tcase_add_loop_test(compiled, wrong_numbers_fail_to_compile_but_parse_for_the_linter, 0,
                        G_N_ELEMENTS(wrong_numbers));
    tcase_add_test(compiled, every_point_up_to_the_limit_resumes);
    tcase_add_loop_test(compiled, examples_build_without_warnings_and_run, 0, G_N_ELEMENTS(dialects));
    tcase_add_test(compiled, the_manual_shows_the_tested_example);
    tcase_add_test(compiled, the_linter_reads_the_examples);

    Suite *suite = suite_create("reference coroutines");
    suite_add_tcase(suite, polled);
    suite_add_tcase(suite, compiled);
    return suite;
}
