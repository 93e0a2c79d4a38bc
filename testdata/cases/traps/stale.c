// rules: stale-prologue
#include "thread.h"

struct job { struct thread t; struct alarm alarm; unsigned long since; int level; };

int elapsed(struct job *job) {
    unsigned long waited = ticks() - job->since; // expect: stale-prologue
    BEGIN(&job->t);
    job->since = ticks();
    UNTIL(&job->t, waited >= 10);
    END(&job->t);
}

int through_helpers(struct job *job) {
    int has_rung = alarm_rang(&job->alarm); // expect: stale-prologue
    BEGIN(&job->t);
    alarm_set(&job->alarm, 10);
    UNTIL(&job->t, has_rung);
    END(&job->t);
}

int suspends_first(struct job *job) {
    unsigned long waited = ticks() - job->since;
    BEGIN(&job->t);
    job->since = ticks();
    YIELD_UNTIL(&job->t, waited >= 10);
    END(&job->t);
}

int changed_afterwards(struct job *job) {
    unsigned long waited = ticks() - job->since;
    BEGIN(&job->t);
    UNTIL(&job->t, waited >= 10);
    job->since = ticks();
    END(&job->t);
}

int old_against_new(struct job *job) {
    int before = job->level;
    BEGIN(&job->t);
    job->level = sense();
    UNTIL(&job->t, job->level == before);
    END(&job->t);
}

int taken_and_saved_back(struct job *job) {
    int level = job->level;
    BEGIN(&job->t);
    job->level = 0;
    while (level > sense()) {
        job->level = level;
        YIELD(&job->t);
    }
    END(&job->t);
}

int changes_another_bit(struct job *job) {
    int is_fast = job->level & 1;
    BEGIN(&job->t);
    job->level |= 8;
    UNTIL(&job->t, is_fast || sense());
    END(&job->t);
}

int changes_that_bit(struct job *job) {
    int is_fast = job->level & 1; // expect: stale-prologue
    BEGIN(&job->t);
    job->level &= ~3;
    UNTIL(&job->t, is_fast || sense());
    END(&job->t);
}
