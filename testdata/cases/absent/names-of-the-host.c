// rules: reset-every-poll local-across-await
// The host's C library declares `timer_t` and `index`, and the board's does not.
#include <stdlib.h>
#include <strings.h>

#include "../traps/thread.h"

typedef struct { volatile unsigned left; } timer_t;
static int index;

int waits(struct thread *t) {
    static timer_t pause;
    pause.left = 5; // expect: reset-every-poll
    BEGIN(t);
    UNTIL(t, pause.left == 0);
    END(t);
}

int counts(struct thread *t) {
    index = 0; // expect: reset-every-poll
    BEGIN(t);
    for (; index < 3; index++)
        YIELD(t);
    END(t);
}
