// fails with: the loop goes on after the break
#include "demo.h"

#include "example.c"

static void demo(void)
{
    struct job job = {.last = 2};
    for (int polls = 1; !job_step(&job); polls++)
        require(polls < MOST_POLLS, "it never finishes");
    require(job.sent == 2, "the loop goes on after the break");
}
