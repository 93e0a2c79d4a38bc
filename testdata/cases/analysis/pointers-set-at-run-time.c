// rules: all
// A pointer that is set at run time is blamed for what all the functions do that the code can put in it.
#include <unistd.h>
#include "step.h"

int sample(void);
static void rest(int *unused) { usleep(1000); }
static void doze(int *unused) { usleep(5000); }
static void clear(int *value) { *value = 0; }
static void bump(int *value) { ++*value; }
void from_outside(int *value);
void fill_in(void (**slot)(int *));

struct sensor {
    void (*start)(int *), (*stop)(int *), (*count)(int *), (*reset)(int *);
    void (*either)(int *), (*foreign)(int *), (*lent)(int *), (*never_set)(int *);
};
struct display { void (*start)(int *), (*never_set)(int *); };

static struct sensor listed = {rest, .count = bump, clear, clear};
static struct display display = {clear, rest};
static void (*on_idle)(int *), (*on_error)(int *);
void (*on_tick)(int *) = rest;

static void set_idle(void (*action)(int *)) { on_idle = action; }
static void set_error(void (*action)(int *)) { on_error = action; }
static void set_stop(struct sensor *sensor, void (*action)(int *)) { listed.stop = sensor->stop = action; }

void set_up(struct sensor *sensor) {
    *sensor = (struct sensor){.start = doze, .either = rest, .foreign = rest, .lent = rest};
    sensor->foreign = from_outside;
    set_stop(sensor, sample() ? rest : doze);
    fill_in(&sensor->lent);
    set_idle(rest);
    set_error(rest);
    set_error(clear);
    on_tick = doze;
}

int through_members(mark *m, struct sensor *sensor, struct display *other) {
    int counted; // expect: local-across-await
    int cleared;
    OPEN(m);
    counted = cleared = sample();
    PAUSE(m);
    sensor->count(&counted);
    sensor->reset(&cleared);
    sensor->start(0); // expect: blocking-call
    sensor->stop(0); // expect: blocking-call
    sensor->either(0);
    sensor->foreign(0);
    sensor->lent(0);
    sensor->never_set(0);
    other->start(0);
    CLOSE(m);
}

static int through_variables(mark *m, void (*pause)(int *), void (*quick)(int *)) {
    OPEN(m);
    PAUSE(m);
    on_idle(0); // expect: blocking-call
    on_tick(0); // expect: blocking-call
    pause(0); // expect: blocking-call
    on_error(0);
    quick(0);
    CLOSE(m);
}

void run(mark *m) {
    while (through_members(m, &listed, &display) || through_variables(m, doze, clear))
        continue;
}
