// fails with: the executor lost control in mid-poll
#include "demo.h"

#include <setjmp.h>

jmp_buf recovery;

#include "example.c"

static void demo(void)
{
    if (setjmp(recovery))
        require(false, "the executor lost control in mid-poll");
    int64_t slots[] = {0, 0, 7};
    require(halve_poll((uint8_t *)slots, NULL) == POLL_READY, "it is not ready");
}
