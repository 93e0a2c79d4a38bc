// rules: all
#include "thread.h"

#include <string.h>

struct job { struct thread t, child; struct alarm alarm; int lap, length, is_done, level; char text[8]; int table[4]; };

#define TASK_BEGIN() BEGIN(&job->t)
#define TASK_END() END(&job->t)
#define WAIT(test) UNTIL(&job->t, test)
#define PAUSE() YIELD(&job->t)
#define SLEEP(span) do { alarm_set(&job->alarm, span); WAIT(alarm_rang(&job->alarm)); } while (0)
#define RUN(call) SPAWN(&job->t, &job->child, call)

static int part(struct thread *t) {
    BEGIN(t);
    YIELD(t);
    END(t);
}

int sleeps(struct job *job) {
    TASK_BEGIN();
    for (;;) {
        SLEEP(10);
        RUN(part(&job->child));
    }
    TASK_END();
}

int runs_on_itself(struct job *job) {
    TASK_BEGIN();
    RUN(part(&job->t)); // expect: wrong-state
    TASK_END();
}

static void rewind_job(struct job *job) { job->lap = 0; }
static void advance(struct job *job) { job->lap++; }
static int has_more(const struct job *job) { return job->lap < job->length; }

int reset_in_a_helper(struct job *job) {
    rewind_job(job); // expect: reset-every-poll
    TASK_BEGIN();
    for (; job->lap < 4; job->lap++)
        PAUSE();
    TASK_END();
}

int advanced_in_a_helper(struct job *job) {
    job->lap = 0; // expect: reset-every-poll
    TASK_BEGIN();
    while (has_more(job)) {
        PAUSE();
        advance(job);
    }
    TASK_END();
}

int reset_from_a_member(struct job *job) {
    job->lap = job->length; // expect: reset-every-poll
    TASK_BEGIN();
    while (job->lap > 0) {
        PAUSE();
        job->lap--;
    }
    TASK_END();
}

int index_into_text(struct job *job) {
    job->lap = 0; // expect: reset-every-poll
    TASK_BEGIN();
    while (job->text[job->lap]) {
        emit(job->text[job->lap++]);
        PAUSE();
    }
    TASK_END();
}

int cleared_whole(struct job *job) {
    memset(job, 0, sizeof *job); // expect: reset-every-poll
    TASK_BEGIN();
    PAUSE();
    TASK_END();
}

int child_cleared(struct job *job) {
    job->child = (struct thread){0}; // expect: reset-every-poll
    TASK_BEGIN();
    WAIT(part(&job->child));
    TASK_END();
}

int sampled_by_every_poll(struct job *job) {
    job->level = job->table[0];
    TASK_BEGIN();
    WAIT(job->level > 3);
    TASK_END();
}

int budget(struct job *job) {
    job->lap = job->length;
    TASK_BEGIN();
    for (;;) {
        while (job->lap > 0)
            emit(job->lap--);
        PAUSE();
    }
    TASK_END();
}

int set_once(struct job *job) {
    if (job->t.at == 0)
        rewind_job(job);
    TASK_BEGIN();
    for (; job->lap < 4; job->lap++)
        PAUSE();
    TASK_END();
}

int stale_in_a_loop(struct job *job) {
    int more = job->length > 0; // expect: stale-prologue
    TASK_BEGIN();
    job->length = 4;
    while (more) {
        WAIT(sense());
        job->length--;
    }
    TASK_END();
}

int stale_through_a_pointer(struct job *job) {
    const int *entry = &job->table[job->lap];
    int is_set = job->table[job->lap]; // expect: stale-prologue
    TASK_BEGIN();
    (void)entry;
    job->lap++;
    WAIT(is_set);
    TASK_END();
}

int assigned_later(struct job *job) {
    int is_done;
    is_done = job->is_done;
    TASK_BEGIN();
    WAIT(is_done);
    TASK_END();
}

int refreshed(struct job *job) {
    int is_done = job->is_done;
    TASK_BEGIN();
    job->is_done = is_done = 0;
    WAIT(is_done);
    TASK_END();
}

static int is_done(const struct job *job) { return job->is_done; }
static void acknowledge(struct job *job) { job->is_done = 0; }

int jumps_by_a_helper(struct job *job) {
    if (is_done(job))
        goto finish; // expect: jump-past-dispatch
    TASK_BEGIN();
    PAUSE();
finish:
    SLEEP(5);
    acknowledge(job);
    TASK_END();
}

int clears_by_a_helper(struct job *job) {
    if (is_done(job))
        goto finish;
    TASK_BEGIN();
    PAUSE();
finish:
    acknowledge(job);
    SLEEP(5);
    TASK_END();
}

int jumps_by_a_sensor(struct job *job) {
    if (sense())
        goto finish;
    TASK_BEGIN();
    PAUSE();
finish:
    SLEEP(5);
    TASK_END();
}

int starts_a_child(struct job *job) {
    TASK_BEGIN();
    INIT(&job->child);
    part(&job->child);
    emit(0);
    WAIT(part(&job->child));
    TASK_END();
}

int drains(struct job *job) {
    TASK_BEGIN();
    for (;;) {
        while (has_more(job))
            advance(job);
        PAUSE();
    }
    TASK_END();
}

int spins_on_a_helper(struct job *job) {
    TASK_BEGIN();
    PAUSE();
    while (!is_done(job)) {} // expect: loop-without-await
    TASK_END();
}

static void count_entries(struct job *job) {
    job->level = 0;
    for (int i = 0; i < 4; i++)
        job->level += job->table[i];
}

int recounted_by_every_poll(struct job *job) {
    count_entries(job);
    TASK_BEGIN();
    WAIT(job->level > 0);
    TASK_END();
}

static void save(struct job *job) { job->length = job->lap; }

int restored_by_every_poll(struct job *job) {
    job->lap = job->length;
    TASK_BEGIN();
    while (job->lap < 9) {
        job->lap++;
        save(job);
        PAUSE();
    }
    TASK_END();
}

static volatile int status;
static int is_ready(void) { return status; }

int spins_on_hardware(struct job *job) {
    TASK_BEGIN();
    while (!is_ready()) {}
    PAUSE();
    TASK_END();
}
