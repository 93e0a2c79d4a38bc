/* Thread locks. */
#pragma once

#include "analysis/typestate.h"

/* The steps at which the lock that an effect takes is still held when `leaves` happens: a list of struct
 * fault. */
GArray *find_lock_held(const struct effect *taking, event *leaves);
/* Whether the function releases a lock that it did not take. */
bool releases_callers_lock(const struct effect *release);
/* Whether the effect blocks, other than to take a semaphore that the function gives back as it would a lock.
 */
bool is_blocking(const struct effect *effect);
/* Whether any step of the function releases that lock. */
bool is_ever_released(const struct effect *taking);
