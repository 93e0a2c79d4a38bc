// rules: timer-not-rearmed
#include "thread.h"

enum { EVENT_POLL = 0x82, EVENT_TIMER = 0x88 };

struct etimer { unsigned long start, interval; };
void etimer_set(struct etimer *timer, unsigned long interval);
void etimer_reset(struct etimer *timer);

int armed_once(struct thread *t, int event) {
    static struct etimer timer;
    BEGIN(t);
    etimer_set(&timer, 10);
    for (;;) {
        YIELD_UNTIL(t, event == EVENT_TIMER); // expect: timer-not-rearmed
        emit(1);
    }
    END(t);
}

int armed_in_each_lap(struct thread *t, int event) {
    static struct etimer timer;
    BEGIN(t);
    etimer_set(&timer, 10);
    for (;;) {
        YIELD_UNTIL(t, event == EVENT_TIMER);
        etimer_reset(&timer);
    }
    END(t);
}

int waits_by_hand(struct thread *t, int event) {
    static struct etimer timer;
    BEGIN(t);
    etimer_set(&timer, 10);
    for (;;) {
        do {
            YIELD(t);
        } while (EVENT_TIMER != event); // expect: timer-not-rearmed
        emit(1);
    }
    END(t);
}

int another_event_will_do(struct thread *t, int event) {
    static struct etimer timer;
    BEGIN(t);
    etimer_set(&timer, 10);
    for (;;)
        YIELD_UNTIL(t, event == EVENT_TIMER || event == EVENT_POLL);
    END(t);
}

int waits_for_another_event(struct thread *t, int event) {
    static struct etimer timer;
    BEGIN(t);
    etimer_set(&timer, 10);
    for (;;)
        YIELD_UNTIL(t, event == EVENT_POLL);
    END(t);
}

int a_lap_for_each_timer(struct thread *t, int event) {
    static struct etimer first, second;
    static int lap;
    BEGIN(t);
    etimer_set(&first, 10);
    etimer_set(&second, 20);
    for (lap = 0; lap < 2; lap++)
        YIELD_UNTIL(t, event == EVENT_TIMER);
    END(t);
}

static void back_off(int is_busy) {
    static struct etimer pause;
    if (is_busy)
        etimer_set(&pause, 100);
}

int a_helper_has_its_own_timer(struct thread *t, int event) {
    static struct etimer timer;
    BEGIN(t);
    etimer_set(&timer, 10);
    for (;;) {
        YIELD_UNTIL(t, event == EVENT_TIMER);
        back_off(sense());
    }
    END(t);
}

int told_apart_by_address(struct thread *t, int event, void *data) {
    static struct etimer fast, slow;
    BEGIN(t);
    etimer_set(&fast, 10);
    etimer_set(&slow, 100);
    for (;;) {
        YIELD_UNTIL(t, event == EVENT_TIMER && data == &fast);
        etimer_reset(&fast);
        YIELD_UNTIL(t, data == &slow); // expect: timer-not-rearmed
    }
    END(t);
}
