// fails with: the task has not run
#include "demo.h"

#include "example.c"

static void demo(void)
{
    require(run() == 42, "the task has not run");
}
