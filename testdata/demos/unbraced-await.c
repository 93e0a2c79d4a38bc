// fails with: it suspended although the condition is false
#include "demo.h"

#include "example.c"

static void demo(void)
{
    struct job job = {.mode = 0};
    require(job_step(&job), "it suspended although the condition is false");
    require(job.result == 42, "the result is wrong");
}
