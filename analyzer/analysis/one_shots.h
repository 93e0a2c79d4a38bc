/* Whether a timer that a loop waits for is left alone by all other code. */
#pragma once

#include "analysis/timers.h"
#include "analysis/waits.h"

/* `arming` is the step that arms it ahead of the loop, or NULL. This may read other files. */
bool is_one_shot(const struct timer_test *test, const struct wait_test *wait, const struct step *arming);
