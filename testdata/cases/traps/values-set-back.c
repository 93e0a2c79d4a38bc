// rules: reset-every-poll
#include "../analysis/step.h"

int sample(void);
void show(int value);

int sum_of_samples(mark *m) {
    static int sum, count;
    sum = 0; // expect: reset-every-poll
    OPEN(m);
    for (count = 0; count < 4; count++) {
        PAUSE(m);
        sum += sample();
    }
    show(sum);
    CLOSE(m);
}

int cursor(mark *m) {
    static const char *next;
    next = "hello"; // expect: reset-every-poll
    OPEN(m);
    while (*next) {
        show(*next++);
        PAUSE(m);
    }
    CLOSE(m);
}

int scratch_of_one_poll(mark *m) {
    static int sum;
    sum = 0;
    OPEN(m);
    for (;;) {
        sum += sample();
        show(sum);
        PAUSE(m);
    }
    CLOSE(m);
}

int counts_for_its_caller(mark *m, char *out, int *written) {
    *written = 0;
    OPEN(m);
    *written += sample();
    PAUSE(m);
    out[*written] = 0;
    CLOSE(m);
}
