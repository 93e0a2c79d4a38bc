// fails with: the status is neither pending nor ready
#include "demo.h"

#include "example.c"

static void demo(void)
{
    int64_t slots[] = {0, 0, 7};
    int64_t status = halve_poll((uint8_t *)slots, NULL);
    require(status == POLL_PENDING || status == POLL_READY, "the status is neither pending nor ready");
}
