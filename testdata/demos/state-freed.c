// fails with: freed memory was written
#include "demo.h"

/* Keeps the block, so that a later write can be seen. */
#define free(block) memset(block, POISON, sizeof *(block))

#include "example.c"

static void demo(void)
{
    struct job job = {0};
    struct job freed;
    free(&freed);
    for (int polls = 1; !job_step(&job); polls++)
        require(polls < MOST_POLLS, "it never finishes");
    require(memcmp(&job, &freed, sizeof job) == 0, "freed memory was written");
}
