// fails with: one instance got the other's value
#include "demo.h"

#include "example.c"

static void demo(void)
{
    struct job first = {.input = 1};
    struct job second = {.input = 2};
    for (int polls = 1; !step_both(&first, &second); polls++)
        require(polls < MOST_POLLS, "it never finishes");
    require(first.result == 2 && second.result == 4, "one instance got the other's value");
}
