// fails with: spawned twice
#include "demo.h"

#include "example.c"

static void demo(void)
{
    struct async_executor executor = INSTANT_EXECUTOR;
    require(run(&executor) == 42, "the result is wrong");
}
