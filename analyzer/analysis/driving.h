/* Faults of the code that drives a future: too many polls, no first state, an output taken twice. */
#pragma once

#include "analysis/effects.h"

/* Whether a poll whose status is ignored is sure to be repeated after its future has finished. */
bool is_polled_past_end(const struct effect *poll);
/* Whether a poll function written by hand always makes the poll, and gives Pending with no note that the
 * child has finished. */
bool is_polled_by_next_poll(const struct effect *poll);
/* Where a future that the step declares is first polled or spawned with no value in its state; or NULL. */
const struct step *start_without_state(const struct step *declaration);
/* Where the output that the step takes is taken again, or NULL. */
const struct step *second_taking(const struct step *taking);
/* A store that an await makes anew at each poll to find its child, or NULL. */
const struct step *side_effect_of_await(const struct step *poll);
