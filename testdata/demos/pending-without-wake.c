// fails with: nothing is left that could wake it
#include "demo.h"

#include "example.c"

static void job_drop(struct job *self)
{
    (void)self;
}

ASYNC_IMPLEMENT(job);

static void demo(void)
{
    struct async_executor executor = INSTANT_EXECUTOR;
    struct job job = {.future = ASYNC_METHODS(job)};
    async_block_on(&executor, &job.future);
    require(job.output == 42, "the result is wrong");
}
