// fails with: nested async_block_on
#include "demo.h"

#include "example.c"

ASYNC_IMPLEMENT(job);

static void demo(void)
{
    struct async_executor executor = INSTANT_EXECUTOR;
    struct job job = {.future = ASYNC_METHODS(job)};
    async_block_on(&executor, &job.future);
    require(job.output == 42 && clock_time == 10000, "the result is wrong");
}
