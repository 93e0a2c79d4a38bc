/*
 * Timers that are counts. An interrupt or a tick function runs one down to zero or up to a limit, and the
 * coroutine arms it by giving it a new value.
 */
#pragma once

#include "analysis/timers.h"
#include "analysis/waits.h"

/* Whether the wait has the form of one for a count. Only is_ticked tells if it is one. */
bool find_count_test(const struct wait_test *wait, struct timer_test *test);
bool counts_up(const struct timer_test *test);
/* Whether another function steps the count towards its limit, and never sets it back. */
bool is_ticked(const struct timer_test *test);
/* Whether code that the coroutine does not run may give the count a new value. */
bool may_be_set_by_others(const struct timer_test *test);
