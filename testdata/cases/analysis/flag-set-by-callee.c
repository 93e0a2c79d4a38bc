// rules: all
// A global that is cleared, and tested after a call, is there for the callee to set.
#include "pt.h"

int sample(void);
void check_bus(void);
void show(int value);
extern int bus_error;

PT_THREAD(measure(struct pt *pt))
{
    int value; // expect: local-across-await
    PT_BEGIN(pt);
    value = sample();
    bus_error = 0;
    check_bus();
    if (bus_error)
        PT_YIELD(pt);
    show(value);
    PT_END(pt);
}
