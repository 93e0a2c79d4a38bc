/*
 * One-shot timers. A timer is a place that is set from a clock, and later compared with the same clock: in
 * plain sight, in a callee, or as a model says.
 */
#pragma once

#include "analysis/formulas.h"

/* The term that is most like the present time, or NULL. */
const struct term *present_in(struct formula formula);
/* A sensor is compared with its baseline as a clock is, but its readings also fall. */
bool is_time(const struct term *reading);

struct timer_test {
    struct formula formula;     /* all that the test reads */
    const struct term *present; /* the reading of the clock, or the timer of a model */
    const struct term *timer; /* the first place that is set against it; NULL if there is only a `setting` */
    const struct step *setting; /* for a timer that is a local, what sets it from the clock */
    bool when_expired;          /* the truth of the step's value from then on */
    bool is_event;              /* it has that truth in just one poll; see timer_events.h */
    bool is_count;              /* see counters.h */
};

/* Whether the value of a branch or a return says nothing but that a timer has, or has not, run out. */
bool find_timer_test(const struct step *step, struct timer_test *test);
/* What users would call the timer, if the step always starts it from the present time; else NULL. */
const struct place *timer_armed_by(const struct step *step, const struct timer_test *test);
/* The object that the testing callee is given, or else the timer's own place. The test must have a `timer`.
 */
const struct place *timer_object(const struct timer_test *test);

/* A place that a step always sets to the present time, or to a later one. */
struct arming {
    const struct place *timer;
    struct term clock; /* it has no place for the timer of a model */
};

/* A list of struct arming. A clock that is a parameter is listed with each other parameter in the sum. */
GArray *armings_by(const struct step *step);
