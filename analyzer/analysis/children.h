/* The states on which a coroutine runs its children. */
#pragma once

#include "analysis/effects.h"
#include "shapes/coroutine.h"

/* What the dispatch reads, or NULL. */
const struct place *dispatched_place(const struct coroutine *coroutine);
/* Whether the place is of the kind in which this coroutine's library keeps a state. */
bool is_like_state(const struct coroutine *coroutine, const struct place *place);
/* The state of the coroutine that a call polls, or NULL. */
const struct place *child_state(const struct coroutine *parent, const struct step *call);
/* Whether no caller could have made the two one object. */
bool are_surely_apart(const struct place *a, const struct place *b);
/* Whether some call in the unit gives the coroutine another variable as its state. */
bool is_run_on_other_than(const struct coroutine *coroutine, const struct place *global);
