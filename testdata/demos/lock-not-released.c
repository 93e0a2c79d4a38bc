// fails with: the second job never gets the bus
#include "demo.h"

#include "example.c"

static void demo(void)
{
    struct job empty = {0};
    struct job next = {.length = 42};
    job_step(&empty);
    for (int polls = 1; !job_step(&next); polls++)
        require(polls < MOST_POLLS, "the second job never gets the bus");
    require(next.sent == 42, "the result is wrong");
}
