// rules: all
// A count is a budget only if it can run out within one poll, and running out is why the coroutine suspends.
#include "pt.h"

int ready(void);
void blink(void);

PT_THREAD(divider(struct pt *pt))
{
    int ticks = 0; // expect: local-across-await
    PT_BEGIN(pt);
    for (;;) {
        if (++ticks == 10) {
            blink();
            ticks = 0;
        }
        PT_YIELD(pt);
    }
    PT_END(pt);
}

PT_THREAD(rests_now_and_then(struct pt *pt))
{
    int laps = 0; // expect: local-across-await
    PT_BEGIN(pt);
    for (;;) {
        if (++laps > 100) {
            laps = 0;
            PT_WAIT_UNTIL(pt, ready());
        }
        PT_YIELD(pt);
    }
    PT_END(pt);
}

PT_THREAD(takes_turns(struct pt *pt))
{
    int laps = 0;
    PT_BEGIN(pt);
    for (;;) {
        PT_WAIT_UNTIL(pt, ready());
        blink();
        if (++laps > 8) {
            laps = 0;
            PT_YIELD(pt);
        }
    }
    PT_END(pt);
}
