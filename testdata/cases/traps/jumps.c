// rules: jump-past-dispatch
#include "thread.h"

struct job { struct thread t; struct alarm alarm; int must_stop, is_stopping; };

int flag_stays_set(struct job *job) {
    if (job->must_stop)
        goto stop; // expect: jump-past-dispatch
    BEGIN(&job->t);
    UNTIL(&job->t, sense());
stop:
    emit(0);
    UNTIL(&job->t, sense());
    job->must_stop = 0;
    END(&job->t);
}

int timer_stays_run_out(struct job *job) {
    if (alarm_rang(&job->alarm))
        goto stop; // expect: jump-past-dispatch
    BEGIN(&job->t);
    UNTIL(&job->t, sense());
stop:
    emit(0);
    YIELD(&job->t);
    END(&job->t);
}

int never_suspends(struct job *job) {
    if (job->must_stop)
        goto stop;
    BEGIN(&job->t);
    UNTIL(&job->t, sense());
stop:
    emit(0);
    END(&job->t);
}

static void acknowledge(struct job *job) { job->must_stop = 0; }

int cleared_by_callee(struct job *job) {
    if (job->must_stop)
        goto stop;
    BEGIN(&job->t);
    UNTIL(&job->t, sense());
stop:
    acknowledge(job);
    YIELD(&job->t);
    END(&job->t);
}

int latched(struct job *job) {
    if (job->must_stop && !job->is_stopping) {
        job->is_stopping = 1;
        goto stop;
    }
    BEGIN(&job->t);
    UNTIL(&job->t, sense());
stop:
    emit(0);
    YIELD(&job->t);
    END(&job->t);
}

int on_an_event(struct job *job, int event) {
    if (event == 3)
        goto stop;
    BEGIN(&job->t);
    UNTIL(&job->t, sense());
stop:
    emit(0);
    YIELD(&job->t);
    END(&job->t);
}

int only_waits(struct job *job) {
    if (job->must_stop)
        goto stop;
    BEGIN(&job->t);
    YIELD(&job->t);
stop:
    UNTIL(&job->t, sense());
    emit(0);
    END(&job->t);
}
