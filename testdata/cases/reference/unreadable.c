// rules: all
// One broken function neither passes as clean nor hides the faults of the others.
#include "job.h"

POLL(broken, job) {
    int value;
    ASYNC_BEGIN(self->state, 1);
    value = sample();
    ASYNC_YIELD(1);
    self->total = value + ; // expect-incomplete
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(faulty, job) { // points: 1
    int value; // expect: local-across-await
    ASYNC_BEGIN(self->state, 1);
    value = sample();
    ASYNC_YIELD(1);
    ASYNC_RETURN(value);
    ASYNC_END;
}
