/* Which coroutines share a thread, as far as the unit shows. */
#pragma once

#include "shapes/coroutine.h"

/*
 * Whether it is the only coroutine that some thread's main function hands to a scheduler. One that suspends
 * expects company, so then the unit must also show that it spreads its coroutines over threads.
 */
bool has_thread_to_itself(struct program *program, const struct coroutine *coroutine);
