/* Channels, timeouts, selects and cancellation, and the example that uses them all. */
#include "support/scratch.h"
#include "support/suite.h"

#include <signal.h>
#include <std/async/channel.h>
#include <std/async/combinator.h>

#define EXAMPLE PROJECT_ROOT "/docs/examples/key_value_server.c"

static uint64_t clock_time;
static struct async_executor executor;
static int slots[2];
static struct async_channel channel;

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
    clock_time = 0;
    executor = (struct async_executor){.now = fake_now, .wait = fake_wait};
    channel = ASYNC_CHANNEL(slots);
}

/* Awaits `first`, and then cancels the task `victim`, if there is one. */
struct relay {
    ASYNC_FUTURE(bool);
    int state, drops;
    async_future *first, *victim;
    bool yields_last;
};

static enum async_poll relay_poll(struct relay *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    AWAIT_POINTER(1, self->first);
    self->output = self->victim && async_cancel(cx->executor, self->victim);
    if (self->yields_last)
        ASYNC_YIELD(2);
    ASYNC_RETURN(self->output);
    ASYNC_END;
}

static void relay_drop(struct relay *self)
{
    if (self->state == 1)
        async_drop(self->first);
    self->drops++;
    self->state = ASYNC_DONE;
}

ASYNC_IMPLEMENT(relay);

static struct relay relay(async_future *first, async_future *victim)
{
    return (struct relay){.future = ASYNC_METHODS(relay), .first = first, .victim = victim};
}

static const struct {
    uint64_t work, limit;
    bool is_in_time;
} races[] = {{3, 5, true}, {5, 5, true}, {0, 0, true}, {6, 5, false}, {1, 0, false}, {3, UINT64_MAX, true}};

START_TEST(a_timeout_drops_only_what_is_late)
{
    struct async_sleep nap = async_sleep(races[_i].work);
    struct relay work = relay(&nap.future, NULL);
    struct async_timeout limit = async_timeout(&work.future, races[_i].limit);
    async_block_on(&executor, &limit.future);
    async_drop(&limit.future);
    ck_assert_int_eq(limit.output, races[_i].is_in_time);
    ck_assert_int_eq(work.drops, !races[_i].is_in_time);
    ck_assert_uint_eq(clock_time, MIN(races[_i].work, races[_i].limit) * 1000);
}
END_TEST

START_TEST(a_select_takes_the_first_and_drops_the_rest_once)
{
    struct async_sleep naps[] = {async_sleep(7), async_sleep(2), async_sleep(2)};
    struct relay slow = relay(&naps[0].future, NULL);
    struct relay fast = relay(&naps[1].future, NULL);
    struct relay tied = relay(&naps[2].future, NULL);
    struct async_select first =
        async_select(&slow.future, NULL, NULL, NULL, NULL, NULL, &fast.future, &tied.future);
    async_block_on(&executor, &first.future);
    async_drop(&first.future);
    ck_assert_int_eq(first.output, 6);
    ck_assert(slow.drops == 1 && fast.drops == 0 && tied.drops == 1);
    ck_assert_uint_eq(clock_time, 2000);
}
END_TEST

START_TEST(a_channel_keeps_order_and_its_bound)
{
    enum { COUNT = 7 };
    int sent[COUNT];
    int received[COUNT];
    struct async_channel_send sends[COUNT];
    struct async_channel_recv receives[COUNT];
    for (int i = 0; i < COUNT; i++) {
        sent[i] = 10 + i;
        sends[i] = async_channel_send(&channel, &sent[i]);
        async_spawn(&executor, &sends[i].future);
    }
    for (int i = 0; i < COUNT; i++) {
        receives[i] = async_channel_recv(&channel, &received[i]);
        async_spawn(&executor, &receives[i].future);
    }
    struct async_sleep root = async_sleep(0);
    async_block_on(&executor, &root.future);
    ck_assert_mem_eq(received, sent, sizeof sent);
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(async_channel_try_send(&channel, &i), i < 2);
    ck_assert_uint_eq(async_channel_length(&channel), 2);
}
END_TEST

static void count_wake(void *wakes)
{
    ++*(int *)wakes;
}

START_TEST(closing_fails_the_sends_and_lets_the_rest_drain)
{
    int wakes = 0;
    struct async_context cx = {.waker = {count_wake, &wakes}};
    int item = 1;
    while (async_channel_try_send(&channel, &item))
        item++;
    struct async_channel_send send = async_channel_send(&channel, &item);
    ck_assert_int_eq(async_poll(&send.future, &cx), ASYNC_PENDING);
    ck_assert_int_eq(async_poll(&send.future, &cx), ASYNC_PENDING);
    async_channel_close(&channel);
    ck_assert(wakes == 1 && async_channel_is_closed(&channel));
    ck_assert(async_poll(&send.future, &cx) == ASYNC_READY && !send.output);
    for (int i = 1; i <= 3; i++) {
        struct async_channel_recv receive = async_channel_recv(&channel, &item);
        ck_assert_int_eq(async_poll(&receive.future, &cx), ASYNC_READY);
        ck_assert(receive.output == (i < 3) && item == MIN(i, 2));
    }
}
END_TEST

START_TEST(a_receiver_dropped_after_its_wake_leaves_the_item_to_another)
{
    int wakes = 0;
    int items[] = {0, 0, 5};
    struct async_context other = {.waker = {count_wake, &wakes}};
    struct async_channel_recv first = async_channel_recv(&channel, &items[0]);
    struct async_channel_recv second = async_channel_recv(&channel, &items[1]);
    ck_assert_int_eq(async_poll(&first.future, &(struct async_context){0}), ASYNC_PENDING);
    ck_assert_int_eq(async_poll(&second.future, &other), ASYNC_PENDING);
    ck_assert(async_channel_try_send(&channel, &items[2]));
    async_drop(&first.future);
    ck_assert_int_eq(wakes, 1);
    ck_assert_int_eq(async_poll(&second.future, &other), ASYNC_READY);
    ck_assert(items[0] == 0 && items[1] == 5);
}
END_TEST

START_TEST(cancelling_drops_a_task_and_tells_its_joiners)
{
    int item = 0;
    struct async_channel_recv never = async_channel_recv(&channel, &item);
    struct relay victim = relay(&never.future, NULL);
    struct async_join join = async_join(&victim.future);
    struct async_sleep naps[] = {async_sleep(1), async_sleep(2)};
    struct relay first = relay(&naps[0].future, &victim.future);
    struct relay second = relay(&naps[1].future, &victim.future);
    async_spawn(&executor, &victim.future);
    async_spawn(&executor, &join.future);
    async_spawn(&executor, &first.future);
    async_block_on(&executor, &second.future);
    ck_assert(victim.drops == 1 && join.output == 1 && first.output && !second.output);
    ck_assert(!async_cancel(&executor, &victim.future));
}
END_TEST

START_TEST(a_task_that_is_cancelled_before_its_first_poll_can_be_made_anew)
{
    struct async_sleep nap = async_sleep(1);
    struct relay task = relay(&nap.future, NULL);
    async_spawn(&executor, &task.future);
    ck_assert(async_cancel(&executor, &task.future) && task.drops == 1);
    task = relay(&nap.future, NULL);
    struct async_join join = async_join(&task.future);
    async_spawn(&executor, &task.future);
    async_block_on(&executor, &join.future);
    ck_assert(task.drops == 0 && join.output == 0 && clock_time == 1000);
}
END_TEST

START_TEST(a_task_that_cancels_itself_is_dropped_if_it_suspends)
{
    struct async_sleep nap = async_sleep(1);
    struct relay task = relay(&nap.future, &task.future);
    task.yields_last = _i;
    struct async_join join = async_join(&task.future);
    async_spawn(&executor, &task.future);
    async_block_on(&executor, &join.future);
    ck_assert(task.drops == _i && join.output == _i);
}
END_TEST

static const struct {
    const char *body, *message;
} aborts[] = {
    {"struct async_timeout f = async_timeout(n, 1); TWICE(f)", "timeout was polled after it completed"},
    {"struct async_select f = async_select(n); TWICE(f)", "polled after it completed"},
    {"struct async_channel_send f = async_channel_send(&c, &item); TWICE(f)",
     "send was polled after it completed"},
    {"async_channel_close(&c); struct async_channel_recv f = async_channel_recv(&c, &item); TWICE(f)",
     "receive was polled after it completed"},
    {"async_select(n, n, n, n, n, n, n, n, n);", "more than ASYNC_MAX_CHOICES"},
    {"async_timeout(NULL, 1);", "given no future"},
    {"async_channel(slots, 1, 0);", "needs room"},
    {"async_channel_try_send(&(struct async_channel){0}, &item);", "before it was made"},
    {"async_cancel(cx.executor, n);", "has no executor"},
};

START_TEST(misuse_aborts_with_its_cause)
{
    g_autoptr(GString) text =
        g_string_new("#include <std/async/channel.h>\n#include <std/async/combinator.h>\n"
                     "#define TWICE(f) async_poll(&f.future, &cx); async_poll(&f.future, &cx);\n"
                     "int main(int count, char **arguments) {\n"
                     "    int item = 0, slots[2]; struct async_channel c = ASYNC_CHANNEL(slots);\n"
                     "    struct async_context cx = {0};\n"
                     "    struct async_sleep nap = async_sleep(0); async_future *n = &nap.future;\n");
    for (size_t i = 0; i < G_N_ELEMENTS(aborts); i++)
        g_string_append_printf(text, "if (atoi(arguments[1]) == %zu) { %s }\n", i, aborts[i].body);
    scratch_write("main.c", g_string_append(text, "}\n")->str);
    g_auto(Outcome) built = RUN(C_COMPILER, "-I", REFERENCE_HEADERS, "main.c", "-o", "program");
    ck_assert_msg(built.status == 0, "%.3000s", built.err);
    for (size_t i = 0; i < G_N_ELEMENTS(aborts); i++) {
        g_autofree char *number = g_strdup_printf("%zu", i);
        g_auto(Outcome) ran = RUN("./program", number);
        ck_assert_int_eq(ran.status, 128 + SIGABRT);
        ASSERT_CONTAINS(ran.err, aborts[i].message);
    }
}
END_TEST

#define STRICTLY \
    "-I", REFERENCE_HEADERS, "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-pedantic", "-Werror"

START_TEST(the_headers_are_cxx_too)
{
    scratch_write("main.cpp", "#include <std/async/channel.h>\n#include <std/async/combinator.h>\n"
                              "int slots[2];\nstruct async_channel channel = ASYNC_CHANNEL(slots);\n"
                              "struct async_channel_recv next = async_channel_recv(&channel, slots);\n"
                              "struct async_select first = async_select(&next.future);\n");
    g_auto(Outcome) built = RUN("c++", "-std=c++11", STRICTLY, "-fsyntax-only", "main.cpp");
    ck_assert_msg(built.status == 0, "%.3000s", built.err);
}
END_TEST

START_TEST(the_example_runs_under_the_sanitizers)
{
    const char *example = EXAMPLE;
    g_auto(Outcome) built = RUN(C_COMPILER, "-std=c99", STRICTLY, "-fsanitize=address,undefined",
                                "-fno-sanitize-recover=all", example, "-o", "program");
    ck_assert_msg(built.status == 0, "%.3000s", built.err);
    g_auto(Outcome) ran = RUN("./program");
    ck_assert_msg(ran.status == 0, "%.3000s", ran.err);
    ASSERT_CONTAINS(ran.out, "55 ms  green gives up on key 3\n");
    ASSERT_CONTAINS(ran.out, "157 ms  flash abandons the write of key 3\n");
    ASSERT_CONTAINS(ran.out, "values 11 22 44 0; 2 flushes, 1 cancelled, 0 writes left open\n");
}
END_TEST

START_TEST(the_example_lints_clean)
{
    const char *example = EXAMPLE;
    g_auto(Outcome) linted = RUN_COROLINT("--no-cache", "--strict", example);
    ck_assert_msg(linted.status == 0, "%.3000s%s", linted.out, linted.err);
    ASSERT_CONTAINS(linted.err, "7 coroutines");
}
END_TEST

static const struct {
    const char *text, *replacement, *rule;
} faults[] = {
    {"async_drop(self->handler);", ";", "[drop-misses-child]"},
    {"async_drop(&self->limit.future);", "async_drop(&self->call.future);", "[drop-misses-child]"},
    {"self->call = (struct call)", "if (self->step == 0) self->call = (struct call)", "[stale-future]"},
    {"self->change = async_channel_recv(", "if (!self->key) self->change = async_channel_recv(",
     "[stale-future]"},
    {"->changes, &self->key);\n    AWAIT(3", "->changes, &(int){self->key});\n    AWAIT(3",
     "[borrow-across-await]"},
};

START_TEST(faults_planted_in_the_example_are_found)
{
    g_autofree char *example = scratch_read(EXAMPLE);
    g_autoptr(GString) text = g_string_new(example);
    ck_assert_uint_eq(g_string_replace(text, faults[_i].text, faults[_i].replacement, 0), 1);
    scratch_write("server.c", text->str);
    g_auto(Outcome) linted = RUN_COROLINT("--no-cache", "--format", "gcc", "server.c");
    ASSERT_CONTAINS(linted.out, faults[_i].rule);
    ASSERT_CONTAINS(linted.err, " 1 finding");
}
END_TEST

START_TEST(the_fix_drops_through_the_pointer)
{
    g_autofree char *example = scratch_read(EXAMPLE);
    g_autoptr(GString) text = g_string_new(example);
    g_string_replace(text, "    else if (self->state == 2)\n        async_drop(self->handler);\n", "", 0);
    scratch_write("server.c", text->str);
    g_auto(Outcome) fixed = RUN_COROLINT("--no-cache", "--diff", "--unsafe-fixes", "server.c");
    ASSERT_CONTAINS(fixed.out, "async_drop(self->handler);");
}
END_TEST

Suite *test_suite(void)
{
    TCase *running = tcase_create("running");
    tcase_add_checked_fixture(running, reset, NULL);
    tcase_add_loop_test(running, a_timeout_drops_only_what_is_late, 0, G_N_ELEMENTS(races));
    tcase_add_test(running, a_select_takes_the_first_and_drops_the_rest_once);
    tcase_add_test(running, a_channel_keeps_order_and_its_bound);
    tcase_add_test(running, closing_fails_the_sends_and_lets_the_rest_drain);
    tcase_add_test(running, a_receiver_dropped_after_its_wake_leaves_the_item_to_another);
    tcase_add_test(running, cancelling_drops_a_task_and_tells_its_joiners);
    tcase_add_test(running, a_task_that_is_cancelled_before_its_first_poll_can_be_made_anew);
    tcase_add_loop_test(running, a_task_that_cancels_itself_is_dropped_if_it_suspends, 0, 2);

    TCase *compiled = tcase_create("compiled");
    tcase_add_checked_fixture(compiled, scratch_enter, scratch_leave);
    tcase_add_test(compiled, misuse_aborts_with_its_cause);
    tcase_add_test(compiled, the_headers_are_cxx_too);
    tcase_add_test(compiled, the_example_runs_under_the_sanitizers);
    tcase_add_test(compiled, the_example_lints_clean);
    tcase_add_loop_test(compiled, faults_planted_in_the_example_are_found, 0, G_N_ELEMENTS(faults));
    tcase_add_test(compiled, the_fix_drops_through_the_pointer);

    Suite *suite = suite_create("reference channels and combinators");
    suite_add_tcase(suite, running);
    suite_add_tcase(suite, compiled);
    return suite;
}
