// rules: poll-after-done spawned-twice moved-after-poll stale-future
#include "job.h"

POLL(job_poll, job) {
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

static void run_if(struct async_executor *executor, struct job *job, int is_wanted) {
    if (is_wanted)
        async_block_on(executor, &job->future);
}

static void spawn_if(struct async_executor *executor, async_future *future, int is_wanted) {
    if (!is_wanted)
        return;
    async_spawn(executor, future);
}

static int try_spawn(struct async_executor *executor, struct job *job) {
    if (!ready())
        return -1;
    async_spawn(executor, &job->future);
    return 0;
}

static enum async_poll poll_if(struct job *job, struct async_context *cx, int is_wanted) {
    if (is_wanted)
        return async_poll(&job->future, cx);
    return ASYNC_PENDING;
}

static void restart_if(struct job *job, int is_wanted) {
    if (is_wanted)
        job->state = ASYNC_INIT;
}

static void restart_either_way(struct job *job, int is_thorough) {
    if (is_thorough)
        *job = (struct job){.future = job->future};
    else
        job->state = ASYNC_INIT;
}

static void restart_if_there(struct job *job, const int *settings) {
    if (!job || !settings)
        return;
    job->state = ASYNC_INIT;
}

static void run_afresh_if(struct async_executor *executor, struct job *job, int is_afresh) {
    if (is_afresh)
        job->state = ASYNC_INIT;
    async_block_on(executor, &job->future);
}

static void finish(struct async_executor *executor, struct job *job) {
    if (job->state != ASYNC_DONE)
        async_block_on(executor, &job->future);
}

static int is_started;

static void start_once(struct async_executor *executor, struct job *job) {
    if (!is_started)
        async_spawn(executor, &job->future);
    is_started = 1;
}

static void start_and_tell(struct async_executor *executor, struct job *job, int *has_started) {
    if (ready()) {
        async_spawn(executor, &job->future);
        *has_started = 1;
    }
}

void may_run_first(struct async_executor *executor, struct job *job, int is_eager) {
    run_if(executor, job, is_eager);
    async_block_on(executor, &job->future); // expect: poll-after-done
}

void may_run_second(struct async_executor *executor, struct job *job) {
    async_block_on(executor, &job->future);
    run_if(executor, job, ready()); // expect: poll-after-done
}

void runs_one_way_or_the_other(struct async_executor *executor, struct job *job, int is_eager) {
    run_if(executor, job, is_eager);
    if (!is_eager)
        async_block_on(executor, &job->future);
}

void helpers_run_one_way_or_the_other(struct async_executor *executor, struct job *job) {
    int is_eager = ready();
    run_if(executor, job, is_eager);
    run_if(executor, job, !is_eager);
}

void is_told_not_to(struct async_executor *executor, struct job *job) {
    int is_eager = 0;
    run_if(executor, job, 0);
    run_if(executor, job, is_eager);
    async_block_on(executor, &job->future);
}

void may_spawn_twice(struct async_executor *executor, struct job *job, int is_eager) {
    spawn_if(executor, &job->future, is_eager);
    async_spawn(executor, &job->future); // expect: spawned-twice
}

void spawns_if_that_failed(struct async_executor *executor, struct job *job) {
    if (try_spawn(executor, job) != 0)
        async_spawn(executor, &job->future);
}

void spawns_if_that_worked(struct async_executor *executor, struct job *job) {
    if (try_spawn(executor, job) == 0)
        async_spawn(executor, &job->future); // expect: spawned-twice
}

void may_poll_before_the_move(struct job *job, struct job *home, struct async_context *cx, int is_eager) {
    if (poll_if(job, cx, is_eager) == ASYNC_PENDING)
        *home = *job; // expect: moved-after-poll
}

void may_not_restart(struct async_executor *executor, struct job *job, int is_wanted) {
    async_block_on(executor, &job->future);
    restart_if(job, is_wanted);
    async_block_on(executor, &job->future); // expect: poll-after-done
}

void runs_only_if_restarted(struct async_executor *executor, struct job *job, int is_wanted) {
    async_block_on(executor, &job->future);
    restart_if(job, is_wanted);
    if (is_wanted)
        async_block_on(executor, &job->future);
}

void always_restarts(struct async_executor *executor, struct job *job, int is_thorough, const int *settings) {
    async_block_on(executor, &job->future);
    restart_if(job, 1);
    async_block_on(executor, &job->future);
    restart_either_way(job, is_thorough);
    async_block_on(executor, &job->future);
    restart_if_there(job, settings);
    async_block_on(executor, &job->future);
    run_afresh_if(executor, job, 1);
}

void may_not_run_afresh(struct async_executor *executor, struct job *job, int is_afresh) {
    async_block_on(executor, &job->future);
    run_afresh_if(executor, job, is_afresh); // expect: poll-after-done
}

void helpers_that_know(struct async_executor *executor, struct job *job, struct job *task) {
    async_block_on(executor, &job->future);
    finish(executor, job);
    start_once(executor, task);
    start_once(executor, task);
}

void caller_that_knows(struct async_executor *executor, struct job *job) {
    int has_started = 0;
    start_and_tell(executor, job, &has_started);
    if (!has_started)
        async_spawn(executor, &job->future);
}

struct parent { ASYNC_FUTURE(int); int state; struct job child; };

POLL(parent_poll, parent) {
    ASYNC_BEGIN(self->state, 3);
    restart_if(&self->child, 1);
    AWAIT(1, self->child);
    restart_either_way(&self->child, ready());
    AWAIT(2, self->child);
    restart_if(&self->child, ready());
    AWAIT(3, self->child); // expect: stale-future
    ASYNC_RETURN(0);
    ASYNC_END;
}
