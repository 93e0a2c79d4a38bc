// rules: jump-past-dispatch
#include "thread.h"

enum mode { IDLE, STOPPING, STOPPED };
struct job { struct thread t; enum mode mode; const char *request; };

int stores_another_cause(struct job *job) {
    if (job->mode != IDLE)
        goto stop; // expect: jump-past-dispatch
    BEGIN(&job->t);
    YIELD(&job->t);
stop:
    job->mode = STOPPED;
    YIELD(&job->t);
    job->mode = IDLE;
    END(&job->t);
}

int stores_no_cause(struct job *job) {
    if (job->mode == STOPPING)
        goto stop;
    BEGIN(&job->t);
    YIELD(&job->t);
stop:
    job->mode = STOPPED;
    YIELD(&job->t);
    END(&job->t);
}

volatile int must_halt;
void on_stop_button(void) { must_halt = 1; }

int clears_too_late(struct thread *t) {
    if (must_halt)
        goto halt; // expect: jump-past-dispatch
    BEGIN(t);
    YIELD(t);
halt:
    emit(0);
    YIELD(t);
    must_halt = 0;
    END(t);
}

int leaves_it_to_a_callee(struct thread *t) {
    if (must_halt)
        goto halt;
    BEGIN(t);
    YIELD(t);
halt:
    emit(0);
    YIELD(t);
    END(t);
}

int answers_a_repeated_request(struct job *job, const char *request) {
    if (job->request == request)
        goto send;
    BEGIN(&job->t);
    job->request = request;
send:
    emit(1);
    YIELD(&job->t);
    END(&job->t);
}

extern volatile int library_alarm;

int clears_a_librarys_flag_again(struct thread *t) {
    if (library_alarm)
        goto acknowledge;
    BEGIN(t);
    YIELD(t);
acknowledge:
    emit(0);
    YIELD(t);
    library_alarm = 0;
    END(t);
}
