/* The executor of <std/async/task.h>. */
#include "support/scratch.h"
#include "support/suite.h"

#include <signal.h>
#include <std/async/task.h>

/*
 * A task that follows a script. A digit sleeps for that many milliseconds, and other letters are logged, but:
 * y, Y yield; w wakes itself; s spawns `other`; j joins it, and J again with the same future;
 * c, C start a sleep or a join and drop it.
 */
struct actor {
    ASYNC_FUTURE(int);
    int state, polls;
    const char *script;
    struct actor *other;
    struct async_sleep sleep;
    struct async_yield_now turn;
    struct async_join join;
};

static char trace[64];
static uint64_t clock_time;
static struct async_executor executor;

static uint64_t fake_now(void)
{
    return clock_time;
}

static void fake_wait(uint64_t microseconds)
{
    clock_time += microseconds;
}

static void reset(void)
{
    trace[0] = '\0';
    clock_time = 0;
    executor = (struct async_executor){.now = fake_now, .wait = fake_wait};
}

static void abandon(async_future *future, struct async_context *cx)
{
    ck_assert_int_eq(async_poll(future, cx), ASYNC_PENDING);
    async_drop(future);
}

static void act(struct actor *self, struct async_context *cx)
{
    switch (*self->script) {
    case 'w':
        async_wake(cx->waker);
        break;
    case 's':
        async_spawn(cx->executor, &self->other->future);
        break;
    case 'c':
        self->sleep = async_sleep(1);
        abandon(&self->sleep.future, cx);
        break;
    case 'C':
        self->join = async_join(&self->other->future);
        abandon(&self->join.future, cx);
        break;
    default:
        g_strlcat(trace, (char[]){*self->script, '\0'}, sizeof trace);
    }
}

static enum async_poll actor_poll(struct actor *self, struct async_context *cx)
{
    self->polls++;
    ASYNC_BEGIN(self->state, 4);
    for (; *self->script; self->script++) {
        if (g_ascii_isdigit(*self->script)) {
            self->sleep = async_sleep((uint64_t)g_ascii_digit_value(*self->script));
            AWAIT(1, self->sleep);
        } else if (*self->script == 'y') {
            self->turn = async_yield_now();
            AWAIT(2, self->turn);
        } else if (*self->script == 'Y') {
            ASYNC_YIELD(3);
        } else if (g_ascii_tolower(*self->script) == 'j') {
            if (*self->script == 'j')
                self->join = async_join(&self->other->future);
            AWAIT(4, self->join);
        } else {
            act(self, cx);
        }
    }
    ASYNC_RETURN(self->polls);
    ASYNC_END;
}

static void actor_drop(struct actor *self)
{
    self->state = ASYNC_DONE;
}

ASYNC_IMPLEMENT(actor);

static struct actor actor(const char *script, struct actor *other)
{
    return (struct actor){.future = ASYNC_METHODS(actor), .script = script, .other = other};
}

static const struct {
    const char *root, *other, *trace;
    int root_polls;
    uint64_t milliseconds;
} plays[] = {
    {"sayaYa", "bYbyb", "ababab", 3, 0}, /* turns are taken in order */
    {"sa", "y5b", "ab", 1, 5},           /* block_on outlasts its own future */
    {"s3a", "1b1b4b", "bbab", 2, 6},     /* sleeps overlap */
    {"s2a", "2b", "ab", 2, 2},           /* equal deadlines keep their order */
    {"0a", "", "a", 1, 0},               /* an empty sleep does not suspend */
    {"sjaJaja", "3b", "baaa", 2, 3},     /* a join is repeatable */
    {"syyja", "b", "ba", 3, 0},          /* the task has finished before its join */
    {"www2a", "", "a", 3, 2},            /* wakes collapse, and an early one leaves the deadline alone */
    {"saw", "yyb", "ab", 1, 0},          /* a wake does not poll a finished task */
    {"c5a", "", "a", 2, 5},              /* a dropped sleep wakes nobody */
    {"sC5a", "b", "ba", 2, 5},           /* nor does a dropped join */
};

START_TEST(tasks_interleave_as_expected)
{
    struct actor other = actor(plays[_i].other, NULL);
    struct actor root = actor(plays[_i].root, &other);
    async_block_on(&executor, &root.future);
    ck_assert_str_eq(trace, plays[_i].trace);
    ck_assert_int_eq(root.output, plays[_i].root_polls);
    ck_assert_uint_eq(clock_time, plays[_i].milliseconds * 1000);
}
END_TEST

START_TEST(many_tasks_join_one_and_the_executor_runs_again)
{
    enum { COUNT = 1000 };
    g_autofree struct actor *joiners = g_new(struct actor, COUNT);
    for (int round = 0; round < 2; round++) {
        struct actor root = actor("2a", NULL);
        for (int i = 0; i < COUNT; i++) {
            joiners[i] = actor("j", &root);
            async_spawn(&executor, &joiners[i].future);
        }
        async_block_on(&executor, &root.future);
        for (int i = 0; i < COUNT; i++)
            ck_assert_int_eq(joiners[i].output, 2);
    }
    ck_assert_str_eq(trace, "aa");
}
END_TEST

START_TEST(the_system_clock_never_ends_a_sleep_early)
{
    struct async_executor real = {0};
    struct actor root = actor("9a", NULL);
    gint64 start = g_get_monotonic_time();
    async_block_on(&real, &root.future);
    struct async_sleep by_hand = async_sleep(2);
    while (async_poll(&by_hand.future, &(struct async_context){0}) == ASYNC_PENDING)
        g_usleep(100);
    ck_assert_int_ge(g_get_monotonic_time() - start, 11000);
}
END_TEST

/* Each is the body of both `first` and `second`. The program runs `first`. */
static const struct {
    const char *body, *message;
} aborts[] = {
    {"async_block_on(cx->executor, &second.future);", "nested async_block_on"},
    {"block_in_another_file();", "nested async_block_on"},
    {"async_spawn(cx->executor, &first.future);", "spawned twice"},
    {"async_spawn(NULL, &second.future);", "has no executor"},
    {"self->join = async_join(&first.future); return async_poll(&self->join.future, cx);",
     "join deadlock: a task joins one that can never finish"},
    {"if (self == &first) async_spawn(cx->executor, &second.future);"
     "self->join = async_join(self == &first ? &second.future : &first.future);"
     "return async_poll(&self->join.future, cx);",
     "join deadlock: a task joins one that can never finish"},
    {"self->join = async_join(&second.future); return async_poll(&self->join.future, cx);",
     "join deadlock: a task joins a future that was not spawned"},
    {"self->join = async_join(&first.future); async_poll(&self->join.future, &(struct async_context){0});",
     "polled outside an executor"},
    {"return ASYNC_PENDING;", "nothing is left that could wake it"},
};

START_TEST(misuse_aborts_with_its_cause)
{
    scratch_write("other.c", "#include <std/async/task.h>\n"
                             "void block_in_another_file(void) {\n"
                             "    struct async_executor executor = {0};\n"
                             "    struct async_sleep sleep = async_sleep(0);\n"
                             "    async_block_on(&executor, &sleep.future);\n"
                             "}\n");
    g_autofree char *text = g_strdup_printf(
        "#include <std/async/task.h>\n"
        "void block_in_another_file(void);\n"
        "static struct job { ASYNC_FUTURE(int); struct async_join join; } first, second;\n"
        "enum async_poll job_poll(struct job *self, struct async_context *cx) { %s return ASYNC_READY; }\n"
        "void job_drop(struct job *self) {}\n"
        "ASYNC_IMPLEMENT(job);\n"
        "int main(void) {\n"
        "    struct async_executor executor = {0};\n"
        "    first.future = second.future = ASYNC_METHODS(job);\n"
        "    async_block_on(&executor, &first.future);\n"
        "}\n",
        aborts[_i].body);
    scratch_write("main.c", text);
    g_auto(Outcome) built = RUN(C_COMPILER, "-I", REFERENCE_HEADERS, "main.c", "other.c", "-o", "program");
    ck_assert_msg(built.status == 0, "%.3000s", built.err);
    g_auto(Outcome) ran = RUN("./program");
    ck_assert_int_eq(ran.status, 128 + SIGABRT);
    ASSERT_CONTAINS(ran.err, aborts[_i].message);
}
END_TEST

Suite *test_suite(void)
{
    TCase *running = tcase_create("running");
    tcase_add_checked_fixture(running, reset, NULL);
    tcase_add_loop_test(running, tasks_interleave_as_expected, 0, G_N_ELEMENTS(plays));
    tcase_add_test(running, many_tasks_join_one_and_the_executor_runs_again);
    tcase_add_test(running, the_system_clock_never_ends_a_sleep_early);

    TCase *aborting = tcase_create("aborting");
    tcase_add_checked_fixture(aborting, scratch_enter, scratch_leave);
    tcase_add_loop_test(aborting, misuse_aborts_with_its_cause, 0, G_N_ELEMENTS(aborts));

    Suite *suite = suite_create("reference executor");
    suite_add_tcase(suite, running);
    suite_add_tcase(suite, aborting);
    return suite;
}
