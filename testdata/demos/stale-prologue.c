// fails with: it does not wait
#include "demo.h"

#include "example.c"
#include "polling.h"

static void demo(void)
{
    struct job job = {.now = 500};
    require(poll_once(&job) == ASYNC_PENDING, "it does not wait");
    job.now += 10;
    require(finish(&job) == 42, "the result is wrong");
}
