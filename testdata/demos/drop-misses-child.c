// fails with: the timer woke a dropped coroutine
#include "demo.h"

#include "example.c"

static void wake_dropped(void *data)
{
    require(false, data);
}

static void demo(void)
{
    struct async_executor executor = INSTANT_EXECUTOR;
    struct async_context context = {{wake_dropped, "the timer woke a dropped coroutine"}, &executor};
    struct job job = {0};
    require(job_poll(&job, &context) == ASYNC_PENDING, "it did not sleep");
    job_drop(&job);
    struct async_sleep later = async_sleep(20);
    async_block_on(&executor, &later.future);
}
