// rules: timer-not-rearmed reset-every-poll
// Timers that are counts, which an interrupt runs down or up.
#include "thread.h"

static volatile unsigned blink_ms, beep_ms, age_ms, uptime_ms, period_ms, quiet_ms, pending;

struct countdown { struct countdown *next; volatile unsigned left; };
static struct countdown *countdowns;
void countdown_register(struct countdown *countdown) {
    countdown->next = countdowns;
    countdowns = countdown;
}
static void countdown_set(struct countdown *countdown, unsigned ms) { countdown->left = ms; }
static int is_over(const struct countdown *countdown) { return countdown->left == 0; }

void on_millisecond(void) {
    if (blink_ms)
        blink_ms--;
    if (beep_ms > 0)
        beep_ms--;
    if (quiet_ms)
        quiet_ms--;
    if (period_ms-- == 0)
        period_ms = 10;
    age_ms++;
    uptime_ms++;
    for (struct countdown *each = countdowns; each; each = each->next) {
        if (each->left)
            each->left--;
    }
}

void on_noise(void) { quiet_ms = 100; }

int blinks_once(struct thread *t) {
    BEGIN(t);
    blink_ms = 500;
    for (;;) {
        UNTIL(t, !blink_ms); // expect: timer-not-rearmed
        emit(1);
    }
    END(t);
}

int beeps(struct thread *t) {
    BEGIN(t);
    for (;;) {
        beep_ms = 500;
        UNTIL(t, beep_ms == 0);
        emit(1);
    }
    END(t);
}

int ages_once(struct thread *t) {
    BEGIN(t);
    age_ms = 0;
    for (;;) {
        UNTIL(t, age_ms >= 500); // expect: timer-not-rearmed
        emit(1);
    }
    END(t);
}

int holds_off_its_start(struct thread *t) {
    BEGIN(t);
    for (;;) {
        UNTIL(t, uptime_ms >= 500);
        emit(1);
        YIELD(t);
    }
    END(t);
}

int follows_a_period(struct thread *t) {
    BEGIN(t);
    for (;;) {
        UNTIL(t, period_ms == 0);
        YIELD(t);
    }
    END(t);
}

int waits_for_quiet(struct thread *t) {
    BEGIN(t);
    for (;;) {
        UNTIL(t, quiet_ms == 0);
        YIELD(t);
    }
    END(t);
}

int waits_for_what_nothing_ticks(struct thread *t) {
    BEGIN(t);
    for (;;) {
        UNTIL(t, pending == 0);
        YIELD(t);
    }
    END(t);
}

int reports_once(struct thread *t) {
    static struct countdown pause;
    BEGIN(t);
    countdown_register(&pause);
    countdown_set(&pause, 100);
    for (;;) {
        UNTIL(t, is_over(&pause)); // expect: timer-not-rearmed
        emit(1);
    }
    END(t);
}

int never_wakes(struct thread *t) {
    static struct countdown pause;
    countdown_set(&pause, 100); // expect: reset-every-poll
    BEGIN(t);
    countdown_register(&pause);
    UNTIL(t, is_over(&pause));
    END(t);
}

// These share their names with Contiki's functions.
#define timer_set(timer, ms) ((timer).left = (ms))
#define timer_expired(timer) ((timer).left == 0)

int uses_macros(struct thread *t) {
    static struct countdown pause;
    BEGIN(t);
    countdown_register(&pause);
    for (;;) {
        UNTIL(t, timer_expired(pause)); // expect: timer-not-rearmed
        emit(1);
    }
    END(t);
}

static struct alarm heartbeat;

int beats_once(struct thread *t) {
    BEGIN(t);
    for (;;) {
        UNTIL(t, alarm_rang(&heartbeat)); // expect: timer-not-rearmed
        emit(1);
    }
    END(t);
}

int main(void) {
    static struct thread t;
    alarm_set(&heartbeat, 100);
    for (;;)
        beats_once(&t);
}
