// rules: loop-without-await blocking-call
#include "thread.h"

struct job { struct thread t; int mode, n, count, queued, sum; volatile int is_busy; };
static int go, tick;

void on_interrupt(void) { tick = 1; }

int producer(struct thread *t) {
    BEGIN(t);
    YIELD(t);
    go = 1;
    END(t);
}

int spins_on_another_task(struct thread *t) {
    BEGIN(t);
    while (!go) {} // expect: loop-without-await
    YIELD(t);
    END(t);
}

int lap_skips_the_yield(struct job *job) {
    BEGIN(&job->t);
    for (;;) { // expect: loop-without-await
        if (job->mode != 1)
            continue;
        YIELD(&job->t);
    }
    END(&job->t);
}

int wait_is_never_consumed(struct job *job) {
    BEGIN(&job->t);
    for (;;) { // expect: loop-without-await
        UNTIL(&job->t, job->queued);
        job->sum++;
    }
    END(&job->t);
}

int drains_a_queue(struct job *job) {
    BEGIN(&job->t);
    for (;;) {
        UNTIL(&job->t, job->queued);
        while (job->queued > 0)
            job->sum += job->queued--;
        job->queued = 0;
    }
    END(&job->t);
}

int spins_on_hardware(struct job *job) {
    BEGIN(&job->t);
    while (job->is_busy) {}
    while (!tick) {}
    while (sense()) {}
    YIELD(&job->t);
    END(&job->t);
}

int cases_may_be_all(struct job *job) {
    BEGIN(&job->t);
    for (;;) {
        if (job->mode == 0)
            YIELD(&job->t);
        else if (job->mode == 1)
            YIELD(&job->t);
    }
    END(&job->t);
}

int count_may_never_be_zero(struct job *job) {
    BEGIN(&job->t);
    for (;;) {
        for (job->n = 0; job->n < job->count; job->n++)
            YIELD(&job->t);
    }
    END(&job->t);
}

void sleep_ms(unsigned time);
void add_thread(int (*step)(struct thread *t));

static int alone_on_its_core(struct thread *t) {
    BEGIN(t);
    sleep_ms(5);
    for (;;)
        emit(sense());
    END(t);
}

static int one_of_two(struct thread *t) {
    BEGIN(t);
    sleep_ms(5); // expect: blocking-call
    for (;;) // expect: loop-without-await
        emit(sense());
    END(t);
}

void second_core(void) { add_thread(alone_on_its_core); }

int main(void) {
    add_thread(one_of_two);
    add_thread(producer);
}

int default_is_for_impossible_modes(struct job *job) {
    BEGIN(&job->t);
    for (;;) {
        switch (job->mode) {
        case 0:
            YIELD(&job->t);
            break;
        default:
            break;
        }
    }
    END(&job->t);
}
