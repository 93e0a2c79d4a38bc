// rules: reset-every-poll
#include "thread.h"

struct job { struct thread t, child; struct alarm alarm; unsigned long since, polled; int n, limit, got; };

int armed_by_helper(struct job *job) {
    alarm_set(&job->alarm, 10); // expect: reset-every-poll
    BEGIN(&job->t);
    UNTIL(&job->t, sense() || alarm_rang(&job->alarm));
    END(&job->t);
}

int start_in_local(struct job *job) {
    unsigned long start = ticks(); // expect: reset-every-poll
    BEGIN(&job->t);
    while (ticks() - start < 500)
        YIELD(&job->t);
    END(&job->t);
}

int deadline_from_now(struct job *job) {
    unsigned long now = ticks();
    unsigned long deadline = now + 500; // expect: reset-every-poll
    BEGIN(&job->t);
    UNTIL(&job->t, now >= deadline);
    END(&job->t);
}

int start_in_state(struct job *job, unsigned long now) {
    job->since = now; // expect: reset-every-poll
    BEGIN(&job->t);
    UNTIL(&job->t, now - job->since > 5);
    END(&job->t);
}

int counter(struct job *job) {
    job->n = 0; // expect: reset-every-poll
    BEGIN(&job->t);
    for (; job->n < job->limit; job->n++)
        UNTIL(&job->t, sense());
    END(&job->t);
}

int counter_in_wait(struct job *job) {
    job->n = 0; // expect: reset-every-poll
    BEGIN(&job->t);
    UNTIL(&job->t, ++job->n >= 10);
    END(&job->t);
}

int every_tenth(struct job *job) {
    job->n = 0; // expect: reset-every-poll
    BEGIN(&job->t);
    for (;;) {
        YIELD(&job->t);
        if (++job->n == 10)
            emit(1);
    }
    END(&job->t);
}

int flag(struct job *job) {
    job->got = 0; // expect: reset-every-poll
    BEGIN(&job->t);
    UNTIL(&job->t, job->got);
    END(&job->t);
}

static int child(struct thread *t) {
    BEGIN(t);
    YIELD(t);
    END(t);
}

int childs_state(struct job *job) {
    INIT(&job->child); // expect: reset-every-poll
    BEGIN(&job->t);
    UNTIL(&job->t, child(&job->child));
    END(&job->t);
}

int own_state(struct job *job) {
    INIT(&job->t); // expect: reset-every-poll
    BEGIN(&job->t);
    YIELD(&job->t);
    END(&job->t);
}

int present_time(struct job *job) {
    unsigned long now = ticks();
    job->polled = now;
    BEGIN(&job->t);
    job->since = now;
    UNTIL(&job->t, now - job->since > 5);
    END(&job->t);
}

int under_a_condition(struct job *job, int restart) {
    if (restart) {
        alarm_set(&job->alarm, 10);
        INIT(&job->t);
    }
    BEGIN(&job->t);
    UNTIL(&job->t, alarm_rang(&job->alarm));
    END(&job->t);
}

int time_slice(struct job *job) {
    unsigned long start = ticks();
    BEGIN(&job->t);
    while (sense()) {
        if (ticks() - start > 5)
            YIELD(&job->t);
        UNTIL(&job->t, ticks() - start < 5);
    }
    END(&job->t);
}

int budget(struct job *job) {
    job->n = 0;
    BEGIN(&job->t);
    while (sense()) {
        if (++job->n > 10)
            YIELD(&job->t);
    }
    END(&job->t);
}

int batch(struct job *job) {
    job->n = 0;
    BEGIN(&job->t);
    for (;;) {
        for (; job->n < 10; job->n++)
            UNTIL(&job->t, sense());
        YIELD(&job->t);
    }
    END(&job->t);
}

void pump(struct job *job);

int flag_of_this_poll(struct job *job) {
    job->got = 0;
    pump(job);
    BEGIN(&job->t);
    UNTIL(&job->t, job->got);
    END(&job->t);
}

int output_of_this_poll(struct job *job, int *out) {
    job->n = 0;
    BEGIN(&job->t);
    while (sense()) {
        out[job->n++] = 1;
        UNTIL(&job->t, job->n < job->limit);
    }
    END(&job->t);
}

int gap_between_polls(struct job *job) {
    unsigned long gap = ticks() - job->polled;
    job->polled = ticks();
    BEGIN(&job->t);
    UNTIL(&job->t, gap > 5);
    END(&job->t);
}
