/* The tests that hold a coroutine back: a wait macro's condition, or the way out of a loop that suspends. */
#pragma once

#include "analysis/effects.h"

/* macOS has a `union wait`. */
struct wait_test {
    const struct step *test;
    const struct step *suspension;
    const struct loop *loop; /* the loop that does the waiting; NULL in a macro's condition */
    const struct edge *going_on;
    bool is_needed;           /* nothing else ends the wait */
    bool suspends_every_time; /* the test is never made twice in one poll */
};

/* False unless one outcome of the branch does more than the other to end a wait. */
bool find_wait(const struct step *step, struct wait_test *wait);
/* For `for (;;) { YIELD(); if (test) ... }`, where the loop does nothing else. */
bool find_wait_by_loop(const struct step *test, struct wait_test *wait);
/* For a test of the result, or of a member of it. */
bool find_wait_for_result(const struct step *call, struct wait_test *wait);
bool goes_on_when(const struct wait_test *wait, bool truth);
/* The innermost loop that goes through the wait again and again, or NULL. */
const struct loop *loop_around(const struct wait_test *wait);
/* Whether the test may be that of a budget or a time slice: once it is used up, the coroutine yields and
 * comes back to it. */
bool may_end_slice(const struct wait_test *wait);
bool is_in_loop(const struct step *step, const struct loop *loop);
/* Whether the step, which is in a loop, can run again before the coroutine has suspended or left the loop. */
bool repeats_within_poll(const struct step *step);
