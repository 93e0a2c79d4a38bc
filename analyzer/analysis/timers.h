/*
 * One-shot timers. A timer is a place that is set from a clock, and later compared with the same clock: in
 * plain sight, in a callee, or as a model says.
 */
#pragma once

#include "analysis/effects.h"

enum { MOST_TIMER_PARTS = 4 };

struct timer_test {
    const struct step *step;                     /* the first that reads the timer */
    const struct place *parts[MOST_TIMER_PARTS]; /* the timer, or such as its start and its length */
    uint32_t part_count;
    const struct place *clock;  /* NULL for the timer of a model. A function's place is that of its name */
    const struct value *source; /* the reading of the clock; NULL if a callee takes it */
    const struct step *setting; /* for a timer that is a local, the store that sets it */
    bool is_clock_sure;         /* as the callee's summary says */
    bool when_expired;          /* the truth of the step's value from then on */
};

/* Whether the value of a branch or a return says nothing but that a timer has, or has not, run out. */
bool find_timer_test(const struct step *step, struct timer_test *test);
/* Whether the step always starts that timer from the present time. */
bool arms_timer(const struct step *step, const struct timer_test *test);
/* A sensor is compared with its baseline in the same way, but its readings also fall. */
bool measures_time(const struct timer_test *test);
/* What users would call the timer: the object that a callee is given, or the first of its parts. */
const struct place *timer_object(const struct timer_test *test);

void summarise_timers(struct graph *graph, struct summary *summary);
