// fails with: dropped before it was made
#include "demo.h"

#include "example.c"

static void demo(void)
{
    struct job job = {0};
    job_drop(&job);
    require(job.state == ASYNC_DONE, "it is not marked as done");
}
