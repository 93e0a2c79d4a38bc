// rules: all
// What does and does not make a future new, and guards in callers and in drop().
#include <setjmp.h>
#include "job.h"

POLL(job_poll, job) {
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void job_drop(struct job *self) {
    if (!self)
        return;
    self->state = ASYNC_DONE;
}
ASYNC_IMPLEMENT(job);
static struct job job_new(void) { return (struct job){.future = ASYNC_METHODS(job)}; }
static void job_aim(struct job *job, int total) { job->total = total; }
void pump(struct async_executor *executor);

struct batch { ASYNC_FUTURE(int); int state; struct job job; };

POLL(batch_poll, batch) {
    ASYNC_BEGIN(self->state, 3);
    self->job = job_new();
    AWAIT(1, self->job); // expect: drop-misses-child
    self->job.text = "next";
    AWAIT(2, self->job); // expect: stale-future // expect: drop-misses-child
    job_aim(&self->job, 2);
    async_drop(&self->job.future);
    AWAIT(3, self->job); // expect: stale-future // expect: drop-misses-child
    ASYNC_RETURN(0);
    ASYNC_END;
}
void batch_drop(struct batch *self) { memset(self, 0, sizeof *self); } // expect: drop-misses-done

void finished_ones_in_a_mask(struct async_context *cx) {
    struct job left = job_new(), right = job_new();
    for (unsigned done = 0; done != 3;) {
        if (!(done & 1) && async_poll(&left.future, cx) == ASYNC_READY)
            done |= 1;
        if (done & 2)
            continue;
        if (async_poll(&right.future, cx) == ASYNC_READY)
            done |= 2;
    }
}

void one_variable_for_all_tasks(struct async_executor *executor) {
    static struct job job;
    for (int i = 0; i < 3; i++) {
        job = job_new();
        async_spawn(executor, &job.future); // expect: spawned-twice
    }
}

void one_task_at_a_time(struct async_executor *executor) {
    static struct job job;
    for (int i = 0; i < 3; i++) {
        job = job_new();
        async_spawn(executor, &job.future);
        pump(executor);
    }
}

void storage_for_each_task(struct async_executor *executor) {
    for (int i = 0; i < 3; i++) {
        struct job *job = malloc(sizeof *job);
        *job = job_new();
        async_spawn(executor, &job->future);
    }
}

static jmp_buf on_error;
static void parse(int value) { if (value < 0) longjmp(on_error, 1); }

POLL(lands_in_a_dead_frame, job) {
    ASYNC_BEGIN(self->state, 1);
    if (setjmp(on_error))
        ASYNC_RETURN(-1);
    parse(self->i);
    ASYNC_YIELD(1);
    parse(self->i); // expect: unwind-in-poll
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct tally { ASYNC_FUTURE(int); int state, count; struct job job; };

POLL(reads_only_its_own_field, tally) {
    ASYNC_BEGIN(self->state, 0);
    self->job = job_new();
    async_poll(&self->job.future, cx); // expect: child-not-awaited
    ASYNC_RETURN(self->count);
    ASYNC_END;
}
