/* Runs a future's drop() in thought, for one value of its state. */
#pragma once

#include "analysis/effects.h"
#include "analysis/unit_search.h"
#include "shapes/coroutine.h"

enum { STATE_DONE = -1 };

/* The places are those of the coroutine. */
struct drop_run {
    struct program *program;
    struct function *drop;
    const struct place *state;
    const struct place *child; /* may be NULL for leaves_unfinished */
};

/* The step that can drop the child when the state is `number`, or NULL. */
const struct step *may_drop_child(struct drop_run run, int64_t number);
bool always_drops_child(struct drop_run run, int64_t number);
/* Whether a step that can run passes the test on the child, which may here also be a global. */
bool may_drop_do(struct drop_run run, int64_t number, step_test *test);
/* The return or the exit of a path that leaves the state other than ASYNC_DONE, or NULL. */
const struct step *leaves_unfinished(struct drop_run run, int64_t number);

/* What the step may drop, or hand to code that could: a list of struct effect, whose place is NULL for
 * anything. */
GPtrArray *cancellations_at(const struct path *path);
/* For a walk's `outcome`: a call returns, and leaves the pinned place, as its callee's summary says. */
bool call_outcome(const struct step *call, const struct facts *before, guint n, struct facts *after);
