// rules: all
#include "step.h"

void show(int value);

struct sender {
    const char *next;
    void start(const char *text) { next = text; }
    bool is_through() {
        show(*next++);
        return !*next;
    }
} line;

int lends_to_an_object(mark *m) {
    char text[3] = "hi";
    OPEN(m);
    line.start(text); // expect: borrow-across-await
    UNTIL(m, line.is_through());
    CLOSE(m);
}

int counts_in_a_closure(mark *m) {
    int count = 0; // expect: local-across-await
    auto add_one = [&] { count++; };
    OPEN(m);
    add_one();
    PAUSE(m);
    show(count);
    CLOSE(m);
}

struct lamp {
    mark at;
    int blink() {
        static int lap; // expect: shared-static
        OPEN(&at);
        for (lap = 0; lap < 3; lap++)
            PAUSE(&at);
        CLOSE(&at);
    }
} lamps[3];

void blink_all() {
    for (int i = 0; i < 3; i++)
        lamps[i].blink();
}
