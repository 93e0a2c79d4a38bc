// rules: all
#include "job.h"

int broken(void) {
    return undeclared; // expect-incomplete (harmless)
}

POLL(sound, job) { // points: 1
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}
