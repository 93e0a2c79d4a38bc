// rules: shared-static
#include "thread.h"

#define TAKE(t, permits) do { UNTIL(t, (permits) > 0); (permits)--; } while (0)

static int bus = 1;

static int lets_go_first(struct thread *t) {
    static int reading; // expect: shared-static
    BEGIN(t);
    TAKE(t, bus);
    emit(0);
    bus++;
    reading = sense();
    YIELD(t);
    emit(reading);
    END(t);
}

static int holds_on(struct thread *t) {
    static int reading;
    BEGIN(t);
    TAKE(t, bus);
    reading = sense();
    YIELD(t);
    emit(reading);
    bus++;
    END(t);
}

int both(struct thread *a, struct thread *b) {
    return lets_go_first(&a[0]) & lets_go_first(&b[0]) & holds_on(&a[1]) & holds_on(&b[1]);
}
