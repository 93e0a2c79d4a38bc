// rules: timer-not-rearmed reset-every-poll
#include "thread.h"

static int is_due(unsigned long *last, unsigned long period) {
    if (ticks() - *last >= period) {
        *last = ticks();
        return 1;
    }
    return 0;
}

int follows_a_timer_that_arms_itself(struct thread *t) {
    static unsigned long last;
    BEGIN(t);
    last = ticks();
    for (;;) {
        UNTIL(t, is_due(&last, 50));
        emit(1);
    }
    END(t);
}

int starts_that_timer_in_each_poll(struct thread *t) {
    static unsigned long last;
    last = ticks(); // expect: reset-every-poll
    BEGIN(t);
    for (;;) {
        UNTIL(t, is_due(&last, 50));
        emit(1);
    }
    END(t);
}

int tests_it_after_each_yield(struct thread *t) {
    static struct alarm alarm;
    alarm_set(&alarm, 60); // expect: reset-every-poll
    BEGIN(t);
    for (;;) {
        YIELD(t);
        emit(0);
        if (alarm_rang(&alarm))
            alarm_set(&alarm, 60);
    }
    END(t);
}

int times_each_poll(struct thread *t) {
    static struct alarm overrun;
    alarm_set(&overrun, 2);
    BEGIN(t);
    for (;;) {
        emit(0);
        if (alarm_rang(&overrun))
            emit(1);
        YIELD(t);
    }
    END(t);
}

int never_notes_the_time(struct thread *t) {
    static unsigned long last;
    BEGIN(t);
    for (;;) {
        UNTIL(t, ticks() - last > 50); // expect: timer-not-rearmed
        emit(1);
    }
    END(t);
}

unsigned long start_delay = 500;

int starts_after_a_setting(struct thread *t) {
    BEGIN(t);
    for (;;) {
        UNTIL(t, ticks() > start_delay);
        YIELD(t);
    }
    END(t);
}

struct stopwatch { struct thread t; unsigned long (*read_clock)(void), due; };

int is_given_its_clock(struct stopwatch *watch) {
    BEGIN(&watch->t);
    watch->due = watch->read_clock() + 5;
    for (;;) {
        UNTIL(&watch->t, watch->read_clock() >= watch->due); // expect: timer-not-rearmed
        emit(1);
    }
    END(&watch->t);
}

void post_to_self(int event);
#define PAUSE(t) do { post_to_self(133); YIELD_UNTIL(t, event == 133); } while (0)

int pauses_in_each_lap(struct thread *t, int event) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 60);
    for (;;) {
        PAUSE(t);
        UNTIL(t, alarm_rang(&alarm)); // expect: timer-not-rearmed
    }
    END(t);
}
