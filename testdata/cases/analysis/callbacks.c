// rules: all
// A function that is passed as an argument is followed where the callee calls it.
#include "step.h"
#include <unistd.h>

void emit(int value);
extern void (*saved)(void);
static void nap(void) { usleep(5000); }
static void idle(void) {}
static void twice(void (*action)(void)) { action(); (*action)(); }
static void if_any(void (*action)(void)) { if (action) twice(action); }
static void remember(void (*action)(void)) { saved = action; }

int blocks(mark *m) {
    OPEN(m);
    twice(idle);
    twice(nap); // expect: blocking-call
    if_any(&nap); // expect: blocking-call
    remember(nap);
    PAUSE(m);
    CLOSE(m);
}

static void clear(int unused, int *value) { *value = 0; }
static void bump(int amount, int *value) { *value += amount; }
static void apply(int *value, void (*change)(int, int *)) { change(1, value); }
static void apply_and_log(void (*change)(int, int *), int *value) { emit(0); apply(value, change); }

int accesses(mark *m, void (*unknown)(int, int *)) {
    int cleared, handed_on;
    int bumped; // expect: local-across-await
    int bumped_further_in; // expect: local-across-await
    OPEN(m);
    cleared = handed_on = bumped = bumped_further_in = 1;
    PAUSE(m);
    apply(&cleared, clear);
    apply(&handed_on, unknown);
    apply(&bumped, bump);
    apply_and_log(bump, &bumped_further_in);
    emit(cleared + handed_on);
    CLOSE(m);
}
