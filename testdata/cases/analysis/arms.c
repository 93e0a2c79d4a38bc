// rules: local-across-await blocking-call
// A path remembers which arm of a `?:`, `&&` or `||` it took, and what a local pointer was last given.
#include "step.h"

int sample(void), is_ready(void);
void emit(int value), delay(unsigned time);

int fills_in_an_arm(mark *m) {
    int tested, chosen, joined, is_chosen, is_joined;
    OPEN(m);
    tested = chosen = joined = sample();
    PAUSE(m);
    if (is_ready() ? (tested = sample(), 1) : 0)
        emit(tested);
    is_chosen = is_ready() ? (chosen = sample(), 1) : 0;
    if (is_chosen)
        emit(chosen);
    is_joined = is_ready() && (joined = sample()) > 0;
    if (is_joined)
        emit(joined);
    CLOSE(m);
}

int reads_after_the_other_arm(mark *m) {
    int tested; // expect: local-across-await
    int joined; // expect: local-across-await
    int is_joined;
    OPEN(m);
    tested = joined = sample();
    PAUSE(m);
    if (is_ready() ? (tested = sample(), 0) : 1)
        emit(tested);
    is_joined = is_ready() || (joined = sample()) > 0;
    if (is_joined)
        emit(joined);
    CLOSE(m);
}

static void slowly(void) { delay(100); }
static void quickly(void) {}

int replaces_pointer(mark *m) {
    void (*act)(void);
    OPEN(m);
    act = slowly;
    if (is_ready())
        act = quickly;
    act(); // expect: blocking-call
    act = quickly;
    act();
    PAUSE(m);
    CLOSE(m);
}
