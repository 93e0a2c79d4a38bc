// fails with: the poll never returned
#include "demo.h"

#include "example.c"
#include "polling.h"

static void demo(void)
{
    struct job job = {0};
    poll_once(&job);
    poll_once(&job);
    require(job.ticks == 2, "it does not tick once a poll");
}
