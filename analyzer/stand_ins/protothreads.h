/* Stands in for pt.h of Dunkels's protothreads. */
#pragma once

#ifndef PT_INIT
#include "local_continuations.h"

struct pt {
    lc_t lc;
};
#endif

#include "protothread_macros.h"

#ifndef PT_WAITING
#define PT_WAITING 0
#endif
#ifndef PT_YIELDED
#define PT_YIELDED 1
#endif
#ifndef PT_EXITED
#define PT_EXITED 2
#endif
#ifndef PT_ENDED
#define PT_ENDED 3
#endif
#ifndef PT_THREAD
#define PT_THREAD(declarator) char declarator
#endif
#ifndef PT_INIT
#define PT_INIT(pt) LC_INIT((pt)->lc)
#endif
#ifndef PT_SCHEDULE
#define PT_SCHEDULE(call) ((call) < PT_EXITED)
#endif
#ifndef PT_YIELD_UNTIL
#define PT_YIELD_UNTIL(pt, condition) \
    do { \
        PT_YIELD_FLAG = 0; \
        LC_SET((pt)->lc); \
        if (!PT_YIELD_FLAG || !(condition)) \
            return PT_YIELDED; \
    } while (0)
#endif

/* The package for Arduino adds a delay. */
void corolint_start_delay(unsigned long duration);
int corolint_delay_is_over(void);
#ifndef PT_SLEEP
#define PT_SLEEP(pt, duration) \
    do { \
        corolint_start_delay(duration); \
        PT_WAIT_UNTIL(pt, corolint_delay_is_over()); \
    } while (0)
#endif
