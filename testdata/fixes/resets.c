#include <std/async/task.h>

struct job {
    ASYNC_FUTURE(int);
    int state;
    int lap;
};

enum async_poll job_poll(struct job *self, struct async_context *cx)
{
    self->lap = 0;
    ASYNC_BEGIN(self->state, 1);
    for (; self->lap < 3; self->lap++)
        ASYNC_YIELD(1);
    ASYNC_RETURN(42);
    ASYNC_END;
}
