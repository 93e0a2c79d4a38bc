// rules: all
// A call through a pointer is followed where the file shows all the pointer's values.
#include <unistd.h>
#include "step.h"

static void rest(int *unused) { usleep(1000); }
static void clear(int *value) { *value = 0; }
static void bump(int *value) { ++*value; }

struct driver { void (*start)(int *), (*stop)(int *); };
static const struct driver driver = {.stop = rest, .start = clear};
static const struct driver in_order = {bump, clear};
static void (*const handlers[])(int *) = {clear, rest};
static void (*hook)(int *) = rest;
void set_hook(void (*other)(int *)) { hook = other; }

int calls(mark *m, int which) {
    int cleared;
    int bumped; // expect: local-across-await
    void (*local)(int *) = rest;
    OPEN(m);
    cleared = bumped = 1;
    PAUSE(m);
    driver.start(&cleared);
    in_order.start(&bumped);
    driver.stop(0); // expect: blocking-call
    handlers[which](&which); // expect: blocking-call
    (*local)(0); // expect: blocking-call
    hook(0);
    CLOSE(m);
}
