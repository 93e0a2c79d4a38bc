/* Runs a future's drop() in thought, for one value of its state. */
#pragma once

#include "flow/coroutine.h"

/* The places are those of the coroutine. */
struct drop_run {
    struct program *program;
    struct function *drop;
    const struct place *state;
    const struct place *child; /* may be NULL for leaves_unfinished */
};

/* The call that can drop the child when the state is `number`, or NULL. */
const struct node *may_drop_child(struct drop_run run, int64_t number);
bool always_drops_child(struct drop_run run, int64_t number);
/* The end of a path that leaves the state other than ASYNC_DONE, or NULL. */
const struct node *leaves_unfinished(struct drop_run run, int64_t number);
