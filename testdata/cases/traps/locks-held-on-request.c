// rules: lock-not-released
#include "../analysis/step.h"

struct gate { int free; };
#define TAKE(m, gate) do { UNTIL(m, (gate)->free > 0); --(gate)->free; } while (0)
#define GIVE(gate) (++(gate)->free)

int is_ready(void);
static struct gate bus = {1};

int locked_by_the_caller(mark *m, int is_locked) {
    OPEN(m);
    if (!is_locked)
        TAKE(m, &bus);
    UNTIL(m, is_ready());
    if (!is_locked)
        GIVE(&bus);
    CLOSE(m);
}

struct device { mark at; struct gate *bus; int holds_bus; };

static void let_go(struct device *device) {
    if (device->holds_bus)
        GIVE(device->bus);
    device->holds_bus = 0;
}

int released_by_a_helper(struct device *device) {
    OPEN(&device->at);
    TAKE(&device->at, device->bus);
    device->holds_bus = 1;
    if (!is_ready()) {
        let_go(device);
        QUIT(&device->at);
    }
    GIVE(device->bus);
    CLOSE(&device->at);
}

int forgets_on_one_way(mark *m) {
    OPEN(m);
    TAKE(m, &bus);
    if (!is_ready())
        QUIT(m); // expect: lock-not-released
    GIVE(&bus);
    CLOSE(m);
}

struct gate console_gate = {1};

int gives_the_console_back(mark *m) {
    OPEN(m);
    TAKE(m, &console_gate);
    GIVE(&console_gate);
    CLOSE(m);
}

int keeps_the_console(mark *m) {
    OPEN(m);
    TAKE(m, &console_gate);
    CLOSE(m); // expect: lock-not-released
}
