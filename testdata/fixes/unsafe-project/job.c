#include "job.h"

enum async_poll job_poll(struct job *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    ASYNC_YIELD(1);
    ASYNC_YIELD(3);
    ASYNC_RETURN(0);
    ASYNC_END;
}
