// rules: poll-after-done
#include "job.h"

#define TEN(code) code code code code code code code code code code

POLL(job_poll, job) {
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void outlasts_it(struct job *job, struct async_context *cx, int noise) {
    for (int i = 0; i < 3; i++) {
        job_poll(job, cx); // expect: poll-after-done
        TEN(TEN(TEN(emit(noise + noise);)))
    }
}

void stops_in_time(struct job *job, struct async_context *cx, int noise) {
    for (int i = 0; i < 2; i++) {
        job_poll(job, cx);
        TEN(TEN(TEN(emit(noise + noise);)))
    }
}
