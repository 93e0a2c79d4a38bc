// rules: timer-not-rearmed
#include "thread.h"

struct etimer { unsigned long start, interval; };
void etimer_set(struct etimer *timer, unsigned long interval);
void etimer_reset(struct etimer *timer);
int etimer_expired(struct etimer *timer);

int by_model(struct thread *t, int event) {
    static struct etimer timer;
    BEGIN(t);
    etimer_set(&timer, 10);
    for (;;) {
        YIELD_UNTIL(t, event == 8 && etimer_expired(&timer)); // expect: timer-not-rearmed
        emit(1);
    }
    END(t);
}

int reset_by_model(struct thread *t) {
    static struct etimer timer;
    BEGIN(t);
    etimer_set(&timer, 10);
    for (;;) {
        YIELD_UNTIL(t, etimer_expired(&timer));
        etimer_reset(&timer);
    }
    END(t);
}

int by_helpers(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 10);
    while (sense()) {
        UNTIL(t, alarm_rang(&alarm)); // expect: timer-not-rearmed
        emit(1);
    }
    END(t);
}

int in_plain_sight(struct thread *t) {
    static unsigned long last;
    BEGIN(t);
    last = ticks();
    for (;;) {
        while (ticks() - last < 10) // expect: timer-not-rearmed
            YIELD(t);
        emit(1);
    }
    END(t);
}

int field_moved_on(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 10);
    for (;;) {
        UNTIL(t, alarm_rang(&alarm));
        alarm.from += alarm.span;
    }
    END(t);
}

static struct alarm shared;
static void sample(void) { alarm_set(&shared, 10); }

int armed_in_callee(struct thread *t) {
    BEGIN(t);
    alarm_set(&shared, 10);
    for (;;) {
        UNTIL(t, alarm_rang(&shared));
        sample();
    }
    END(t);
}

static struct alarm idle;
void on_key(void) { alarm_set(&idle, 100); }

int armed_by_other_code(struct thread *t) {
    BEGIN(t);
    alarm_set(&idle, 100);
    for (;;) {
        YIELD_UNTIL(t, alarm_rang(&idle));
        emit(0);
    }
    END(t);
}

int timer_or_something_else(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 10);
    for (;;)
        YIELD_UNTIL(t, alarm_rang(&alarm) || sense());
    END(t);
}

int holds_off_the_start(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 10);
    for (;;) {
        UNTIL(t, alarm_rang(&alarm));
        UNTIL(t, sense());
    }
    END(t);
}

static int lap_is_over(struct alarm *alarm) {
    if (!alarm_rang(alarm))
        return 0;
    alarm->from += alarm->span;
    return 1;
}

int periodic(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 10);
    for (;;)
        UNTIL(t, lap_is_over(&alarm));
    END(t);
}

int sensor_above_baseline(struct thread *t) {
    static int baseline;
    BEGIN(t);
    baseline = sense();
    for (;;) {
        YIELD_UNTIL(t, sense() - baseline > 10);
        emit(1);
    }
    END(t);
}

int waits_once(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 10);
    for (;;) {
        YIELD(t);
        if (sense()) {
            UNTIL(t, alarm_rang(&alarm));
            break;
        }
    }
    END(t);
}
