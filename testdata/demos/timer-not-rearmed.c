// fails with: only the first lap waits
#include "demo.h"

#include "example.c"

unsigned long ticks(void)
{
    return clock_time;
}

static void demo(void)
{
    struct job job = {0};
    while (!job_step(&job))
        require(++clock_time < MOST_POLLS, "it never finishes");
    require(clock_time == 30, "only the first lap waits");
}
