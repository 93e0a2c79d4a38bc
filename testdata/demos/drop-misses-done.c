// fails with: a dropped coroutine was resumed
#include "demo.h"

/* Refusing the stray poll is the right outcome. */
#define ASYNC_PANIC(message) exit(strstr(message, "dropped") ? EXIT_SUCCESS : EXIT_FAILURE)

#include "example.c"

static void demo(void)
{
    struct async_executor executor = INSTANT_EXECUTOR;
    struct async_context context = {.executor = &executor};
    struct job job = {0};
    job_poll(&job, &context);
    job_drop(&job);
    job_poll(&job, &context);
    require(false, "a dropped coroutine was resumed");
}
