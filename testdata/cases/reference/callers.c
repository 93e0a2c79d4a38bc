// rules: poll-after-done moved-after-poll spawned-twice
#include "job.h"

POLL(job_poll, job) {
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void job_drop(struct job *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(job);

static struct job job_new(void) { return (struct job){.future = ASYNC_METHODS(job)}; }
static void job_reset(struct job *job) { job->state = ASYNC_INIT; }
static void job_show(const struct job *job) { emit(job->total); }
void consume(struct job job);

void polled_until_ready(struct async_context *cx) {
    struct job job = job_new();
    while (async_poll(&job.future, cx) == ASYNC_PENDING)
        emit(0);
    emit(job.output);
    job_drop(&job);
}

void polled_once_more(struct async_context *cx) {
    struct job job = job_new();
    while (job_poll(&job, cx) != ASYNC_READY)
        emit(0);
    job_show(&job);
    job_poll(&job, cx); // expect: poll-after-done
}

void status_in_a_variable(struct async_context *cx) {
    struct job job = job_new();
    enum async_poll status;
    do
        status = async_poll(&job.future, cx);
    while (status == ASYNC_PENDING);
    async_poll(&job.future, cx); // expect: poll-after-done
}

void polled_again_only_if_pending(struct async_context *cx) {
    struct job job = job_new();
    if (!async_poll(&job.future, cx))
        async_poll(&job.future, cx);
}

void guarded_by_a_flag(struct async_context *cx) {
    struct job first = job_new(), second = job_new();
    bool first_done = false, second_done = false;
    while (!first_done || !second_done) {
        if (!first_done && async_poll(&first.future, cx) == ASYNC_READY)
            first_done = true;
        if (!second_done)
            second_done = async_poll(&second.future, cx) == ASYNC_READY;
    }
}

void guarded_by_its_state(struct async_context *cx) {
    struct job job = job_new();
    for (int i = 0; i < 9; i++) {
        if (job.state != ASYNC_DONE && job_poll(&job, cx) == ASYNC_READY)
            emit(job.output);
    }
}

void loop_goes_on_after_ready(struct async_context *cx) {
    struct job job = job_new();
    for (;;) {
        if (job_poll(&job, cx) == ASYNC_READY) // expect: poll-after-done
            emit(job.output);
    }
}

void polled_after_a_drop(struct async_context *cx, struct job *job) {
    if (ready())
        async_drop(&job->future);
    job_poll(job, cx); // expect: poll-after-done
}

void run_in_a_loop(struct async_executor *executor) {
    struct job job = job_new();
    for (int i = 0; i < 3; i++)
        async_block_on(executor, &job.future); // expect: poll-after-done
}

void made_anew_each_time(struct async_executor *executor, struct job *jobs) {
    for (int i = 0; i < 3; i++) {
        struct job job = job_new();
        async_block_on(executor, &job.future);
        job_reset(&job);
        async_block_on(executor, &job.future);
        job = job_new();
        async_block_on(executor, &job.future);
    }
    for (int i = 0; i < 3; i++)
        async_block_on(executor, &jobs[i].future);
    for (struct job *job = jobs + 3; job < jobs + 6; job++)
        async_block_on(executor, &job->future);
    async_block_on(executor, &jobs[6].future);
    async_block_on(executor, &jobs[7].future);
}

struct job moves(struct async_context *cx, struct job *slot) {
    struct job first = job_new(), second = job_new(), third = job_new(), fourth = job_new();
    job_poll(&first, cx);
    *slot = first; // expect: moved-after-poll
    job_poll(&second, cx);
    consume(second); // expect: moved-after-poll
    job_poll(&third, cx);
    memcpy(slot, &third, sizeof third); // expect: moved-after-poll
    job_poll(&fourth, cx);
    return fourth; // expect: moved-after-poll
}

struct job no_moves(struct async_context *cx, struct job *slot) {
    struct job job = job_new();
    *slot = job;
    job_poll(&job, cx);
    struct job *alias = &job;
    emit(alias->total + job.output + (int)sizeof job);
    (void)job;
    job_drop(&job);
    job = job_new();
    return job;
}

void moved_while_a_task(struct async_executor *executor, struct async_context *cx) {
    struct job job = job_new();
    job_poll(&job, cx);
    struct { struct job inner; } box = {job}; // expect: moved-after-poll
    async_block_on(executor, &box.inner.future);
}

void spawned_in_a_loop(struct async_executor *executor) {
    static struct job job;
    job = job_new();
    for (int i = 0; i < 3; i++)
        async_spawn(executor, &job.future); // expect: spawned-twice
}

void spawned_through_an_alias(struct async_executor *executor, struct job *job) {
    async_future *handle = &job->future;
    async_spawn(executor, handle);
    async_spawn(executor, &job->future); // expect: spawned-twice
}

void spawned_once_each(struct async_executor *executor, struct job *jobs, struct job *other) {
    for (int i = 0; i < 3; i++)
        async_spawn(executor, &jobs[i].future);
    if (ready())
        async_spawn(executor, &other->future);
    else
        async_block_on(executor, &other->future);
    while (ready()) {
        struct job *job = malloc(sizeof *job);
        *job = job_new();
        async_spawn(executor, &job->future);
    }
}

void spawned_again_after_it_finished(struct async_executor *executor) {
    struct job worker = job_new(), boss = job_new();
    async_spawn(executor, &worker.future);
    async_block_on(executor, &boss.future);
    worker = job_new();
    boss = job_new();
    async_spawn(executor, &worker.future);
    async_block_on(executor, &boss.future);
}

struct boss { ASYNC_FUTURE(int); int state; struct job worker; struct async_join join; };

POLL(awaits_its_task, boss) {
    ASYNC_BEGIN(self->state, 1);
    self->worker = job_new();
    async_spawn(cx->executor, &self->worker.future);
    AWAIT(1, self->worker); // expect: spawned-twice
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(joins_its_task_each_lap, boss) {
    ASYNC_BEGIN(self->state, 1);
    while (ready()) {
        self->worker = job_new();
        async_spawn(cx->executor, &self->worker.future);
        self->join = async_join(&self->worker.future);
        AWAIT(1, self->join);
    }
    ASYNC_RETURN(self->worker.output);
    ASYNC_END;
}

POLL(spawns_at_every_poll, boss) {
    async_spawn(cx->executor, &self->worker.future); // expect: spawned-twice
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void constant_on_the_left(struct async_context *cx) {
    struct job job = job_new();
    while (ASYNC_PENDING == job_poll(&job, cx)) {}
    job_poll(&job, cx); // expect: poll-after-done
}

struct runner { struct job job; enum async_poll status; };

void status_in_a_member(struct runner *runner, struct async_context *cx) {
    runner->status = job_poll(&runner->job, cx);
    if (runner->status == ASYNC_READY)
        job_poll(&runner->job, cx); // expect: poll-after-done
}

void status_in_a_switch(struct async_context *cx) {
    struct job job = job_new();
    switch (job_poll(&job, cx)) {
    case ASYNC_PENDING: job_poll(&job, cx); break;
    case ASYNC_READY: job_poll(&job, cx); break; // expect: poll-after-done
    }
}

POLL(awaits_a_dropped_child, boss) {
    ASYNC_BEGIN(self->state, 1);
    self->worker = job_new();
    job_drop(&self->worker);
    AWAIT(1, self->worker); // expect: poll-after-done
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(polls_an_awaited_child, boss) {
    ASYNC_BEGIN(self->state, 1);
    self->worker = job_new();
    AWAIT(1, self->worker);
    struct job finished = self->worker;
    if (job_poll(&self->worker, cx) == ASYNC_READY) // expect: poll-after-done
        emit(finished.output);
    ASYNC_RETURN(0);
    ASYNC_END;
}
