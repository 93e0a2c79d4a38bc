// rules: timer-not-rearmed
#include "../analysis/step.h"

unsigned long ticks(void);
void report(void);
void serve(void);

int loop_for_the_timer(mark *m) {
    static unsigned long due;
    OPEN(m);
    due = ticks() + 10;
    for (;;) {
        PAUSE(m);
        if (ticks() >= due) // expect: timer-not-rearmed
            report();
    }
    CLOSE(m);
}

int loop_with_other_work(mark *m) {
    static unsigned long due;
    OPEN(m);
    due = ticks() + 10;
    for (;;) {
        PAUSE(m);
        serve();
        if (ticks() >= due)
            report();
    }
    CLOSE(m);
}

int zero_means_at_once(mark *m) {
    static unsigned long due;
    OPEN(m);
    due = ticks() + 10;
    for (;;) {
        UNTIL(m, due == 0 || ticks() >= due); // expect: timer-not-rearmed
        report();
        PAUSE(m);
    }
    CLOSE(m);
}
