// rules: poll-after-done moved-after-poll spawned-twice
// A helper counts as the poll, run or spawn that it always makes.
#include "job.h"

POLL(job_poll, job) {
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void job_drop(struct job *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(job);

static struct async_executor executor;
static struct job job_new(void) { return (struct job){.future = ASYNC_METHODS(job)}; }

static void start(struct job *job) { async_spawn(&executor, &job->future); }
static void start_and_log(int number, struct job *job) { emit(number); start(job); }
static void start_once(struct job *job) { if (job->i++ == 0) start(job); }
static int run(struct job *job) { async_block_on(&executor, &job->future); return job->output; }
static int run_afresh(struct job *job) { *job = job_new(); return run(job); }
static void start_and_join(struct job *job) {
    start(job);
    struct async_join join = async_join(&job->future);
    async_block_on(&executor, &join.future);
}
static enum async_poll step(struct job *job) { return async_poll(&job->future, &(struct async_context){0}); }
static int is_busy(struct job *job) { return step(job) == ASYNC_PENDING; }
static void start_many(struct job *job, int count) { if (count) start_many(job + 1, count - 1); start(job); }

void started_twice(void) {
    static struct job job;
    start(&job);
    start_and_log(2, &job); // expect: spawned-twice
}

void two_jobs_started(struct job *jobs) {
    start(&jobs[0]);
    start(&jobs[1]);
    start_many(&jobs[2], 3);
}

void helper_decides(struct job *job) {
    start_once(job);
    start_once(job);
}

void helper_waits_for_the_end(struct job *job) {
    start_and_join(job);
    struct job copy = *job;
    emit(copy.total);
}

int run_twice(void) {
    struct job job = job_new();
    emit(run(&job));
    return run(&job); // expect: poll-after-done
}

int helper_remakes_it(void) {
    struct job job;
    emit(run_afresh(&job));
    return run_afresh(&job);
}

void stepped_past_the_end(void) {
    struct job job = job_new();
    while (step(&job) == ASYNC_PENDING)
        emit(0);
    step(&job); // expect: poll-after-done
}

void helper_turns_the_result_round(void) {
    struct job job = job_new();
    while (is_busy(&job))
        emit(0);
}

struct job returned_after_a_step(void) {
    struct job job = job_new();
    step(&job);
    return job; // expect: moved-after-poll
}

static int run_and_rewind(struct job *job) { int result = run(job); job->state = ASYNC_INIT; return result; }
static void finish(struct job *job) { while (step(job) == ASYNC_PENDING) emit(0); }
static void run_both(struct job *first, struct job *second) { run(first); run(second); }

int helper_leaves_it_finished(void) {
    struct job job;
    emit(run_afresh(&job));
    return run(&job); // expect: poll-after-done
}

int helper_needs_it_fresh(void) {
    struct job job = job_new();
    emit(run_and_rewind(&job));
    emit(run(&job));
    return run_and_rewind(&job); // expect: poll-after-done
}

void helper_polls_to_the_end(void) {
    struct job job = job_new();
    finish(&job);
    struct job copy = job;
    emit(copy.total);
    finish(&job); // expect: poll-after-done
}

void helper_runs_two(void) {
    struct job first = job_new(), second = job_new();
    run_both(&first, &second);
    run(&first); // expect: poll-after-done
    run(&second); // expect: poll-after-done
}
