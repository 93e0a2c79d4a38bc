// rules: timer-not-rearmed
#include <util/atomic.h> // expect-incomplete (harmless)

#include "../traps/thread.h"

static volatile unsigned short tick_count;

void on_overflow(void) { tick_count++; }

static unsigned short read_ticks(void) {
    ATOMIC_BLOCK(ATOMIC_FORCEON) {
        return tick_count;
    }
}

int blinks(struct thread *t) {
    static unsigned short since;
    BEGIN(t);
    since = read_ticks();
    for (;;) {
        UNTIL(t, read_ticks() - since > 100); // expect: timer-not-rearmed
        emit(1);
    }
    END(t);
}
