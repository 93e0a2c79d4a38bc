// fails with: it never finishes
#include "demo.h"

#include "example.c"
#include "polling.h"

static void demo(void)
{
    struct job job = {0};
    require(finish(&job) == 42, "the result is wrong");
}
