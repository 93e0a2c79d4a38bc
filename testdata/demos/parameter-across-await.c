// fails with: the change to the input is lost
#include "demo.h"

#include "example.c"

static void demo(void)
{
    struct job job = {0};
    for (int polls = 1; !job_step(&job, 21); polls++)
        require(polls < MOST_POLLS, "it never finishes");
    require(job.result == 42, "the change to the input is lost");
}
