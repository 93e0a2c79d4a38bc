/* What a child coroutine, called again by its parent's resume, still reads through its arguments. */
#pragma once

#include "flow/coroutine.h"

/* Whether the callee is a coroutine that took all it needs from `cell` before its own first suspension. */
bool is_taken_by_first_poll(struct program *program, const struct graph *graph, const struct node *call,
                            const struct place *cell);
