// rules: pending-without-wake join-deadlock task-never-runs
#include <std/async/task.h>

struct flag {
    ASYNC_FUTURE(int);
    bool is_set, has_executor;
    async_waker waker;
    void keep(async_context &cx) { waker = cx.waker; }
    void look(const async_context *cx) { has_executor = cx->executor; }
};

enum async_poll flag_poll(flag *self, async_context *cx) {
    if (self->is_set)
        return ASYNC_READY;
    self->look(cx);
    if (self->has_executor)
        return ASYNC_PENDING; // expect: pending-without-wake
    self->keep(*cx);
    return ASYNC_PENDING;
}

struct turn { ASYNC_FUTURE(int); bool is_over; };

enum async_poll turn_poll(turn *self, async_context *cx) {
    if (self->is_over)
        return ASYNC_READY;
    [&] { async_wake(cx->waker); }();
    return ASYNC_PENDING;
}

struct parent { ASYNC_FUTURE(int); int state; struct async_join join; turn child; };

enum async_poll parent_poll(parent *self, async_context *cx) {
    ASYNC_BEGIN(self->state, 1);
    self->join = async_join(&self->child.future); // expect: join-deadlock
    AWAIT(1, self->join);
    ASYNC_RETURN(0);
    ASYNC_END;
}

static flag first, second;

void forgets_to_run() {
    async_executor executor{};
    async_spawn(&executor, &first.future); // expect: task-never-runs
}

struct Application {
    async_executor executor{};
    void serve() { async_block_on(&executor, &second.future); }
};

void runs_in_a_method() {
    Application application;
    async_spawn(&application.executor, &first.future);
    application.serve();
}

void runs_in_a_lambda() {
    async_executor executor{};
    auto serve = [&] { async_block_on(&executor, &second.future); };
    async_spawn(&executor, &first.future);
    serve();
}
