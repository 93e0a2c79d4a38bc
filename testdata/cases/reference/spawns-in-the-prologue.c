// rules: spawned-twice
#include "job.h"

struct parent { ASYNC_FUTURE(int); int state, is_cancelled; struct job child; };

POLL(after_an_early_return, parent) {
    if (self->is_cancelled)
        return ASYNC_READY;
    async_spawn(cx->executor, &self->child.future); // expect: spawned-twice
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(in_the_first_poll, parent) {
    if (self->state == ASYNC_INIT)
        async_spawn(cx->executor, &self->child.future);
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}
