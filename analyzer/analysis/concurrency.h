/* What the unit's code proves about the coroutines that run beside one. */
#pragma once

#include "analysis/effects.h"
#include "shapes/coroutine.h"

/* A call that runs the coroutine on one state while it is under way on another, or NULL. */
const struct witness *concurrent_instance(struct program *program, const struct coroutine *coroutine);
/* Whether its coroutine comes to the step with a lock that keeps other instances away. */
bool takes_turns(const struct step *step);
/* Whether it never suspends, and is the only coroutine that some thread's main function hands to a scheduler.
 */
bool has_thread_to_itself(struct program *program, const struct coroutine *coroutine);
