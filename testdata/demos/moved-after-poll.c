// fails with: the copy wrote into the original
#include "demo.h"

#include "example.c"

static void demo(void)
{
    struct async_executor executor = INSTANT_EXECUTOR;
    require(run(&executor) == 42, "the copy wrote into the original");
}
