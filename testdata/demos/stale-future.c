// fails with: only the first lap slept
#include "demo.h"

#include "example.c"

ASYNC_IMPLEMENT(job);

static void demo(void)
{
    struct async_executor executor = INSTANT_EXECUTOR;
    struct job job = {.future = ASYNC_METHODS(job)};
    async_block_on(&executor, &job.future);
    require(clock_time == 30000, "only the first lap slept");
}
