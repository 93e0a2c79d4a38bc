/*
 * Timers that are counts. An interrupt or a tick function runs one down to zero or up to a limit, and the
 * coroutine arms it by giving it a new value.
 */
#pragma once

#include "analysis/timers.h"
#include "analysis/waits.h"

/* Whether the wait has the form of one for a count. Only ticking_of tells if it is one. */
bool find_count_test(const struct wait_test *wait, struct timer_test *test);
bool counts_up(const struct timer_test *test);

enum ticking {
    NOT_TICKED,
    TICKED_BY_NAME,
    TICKED_WITH_OTHERS, /* from a list or a table, as only timers are */
};

/* Whether another function steps the count towards its limit, and never sets it back. */
enum ticking ticking_of(const struct timer_test *test);
/* Whether code that the coroutine does not run may give the count or its limit a new value. */
bool may_be_set_by_others(const struct timer_test *test);
