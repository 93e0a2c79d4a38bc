// rules: local-across-await
// A call may start what the coroutine then waits for, though a test has just found it idle.
#include "step.h"

struct port { int is_busy; };
static struct port *port;
static int is_busy;
int sample(void);
void emit(int value), start_port(void);
static void start(void) { is_busy = 1; }
static int is_idle(void) { return !is_busy; }

int twice_for_a_flag(mark *m) {
    int value; // expect: local-across-await
    OPEN(m);
    UNTIL(m, !is_busy);
    value = sample();
    start();
    UNTIL(m, !is_busy);
    emit(value);
    CLOSE(m);
}

int tested_and_then_waited_for(mark *m) {
    int value; // expect: local-across-await
    OPEN(m);
    value = sample();
    if (port->is_busy & 1)
        QUIT(m);
    start_port();
    while (port->is_busy & 1)
        PAUSE(m);
    emit(value);
    CLOSE(m);
}

int twice_for_a_getter(mark *m) {
    int value; // expect: local-across-await
    OPEN(m);
    value = sample();
    if (!is_idle())
        QUIT(m);
    start();
    UNTIL(m, is_idle());
    emit(value);
    CLOSE(m);
}

int nothing_starts_it(mark *m) {
    int value;
    OPEN(m);
    UNTIL(m, !is_busy);
    value = port->is_busy;
    UNTIL(m, !is_busy);
    emit(value);
    CLOSE(m);
}
