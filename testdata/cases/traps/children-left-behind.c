// rules: child-not-awaited wrong-state
#include "../analysis/step.h"

#define IS_RUNNING(call) ((call) == BUSY)

void set_alarm(int ticks);
int has_rung(void);
int is_pressed(void);
static mark child, first, second;

static int rest(mark *m, int ticks) {
    OPEN(m);
    set_alarm(ticks);
    UNTIL(m, has_rung());
    CLOSE(m);
}

int waits_for_the_wrong_status(mark *m) {
    OPEN(m);
    UNTIL(m, IS_RUNNING(rest(&child, 1))); // expect: child-not-awaited
    CLOSE(m);
}

int tests_in_vain(mark *m) {
    OPEN(m);
    PAUSE(m);
    IS_RUNNING(rest(&child, 1)); // expect: child-not-awaited
    CLOSE(m);
}

int takes_it_for_a_delay(mark *m) {
    OPEN(m);
    for (;;) {
        UNTIL(m, is_pressed());
        rest(&child, 100); // expect: child-not-awaited
        rest(&child, 900);
    }
    CLOSE(m);
}

static int expect_line_end(mark *m, char letter) {
    OPEN(m);
    PAUSE(m);
    UNTIL(m, letter == '\n');
    CLOSE(m);
}

int feeds_a_parser(mark *m) {
    OPEN(m);
    for (;;) {
        UNTIL(m, is_pressed());
        expect_line_end(&child, '\r');
        expect_line_end(&child, '\n');
    }
    CLOSE(m);
}

int takes_one_value(mark *m) {
    OPEN(m);
    UNTIL(m, rest(&child, 1) == BUSY);
    CLOSE(m);
}

static int copied_from_the_first(mark *m) {
    OPEN(m);
    UNTIL(&first, is_pressed()); // expect: wrong-state
    CLOSE(m);
}

static int names_its_own_state(mark *m) {
    OPEN(m);
    UNTIL(&first, is_pressed());
    CLOSE(m);
}

void run_both(void) {
    names_its_own_state(&first);
    copied_from_the_first(&second);
}
