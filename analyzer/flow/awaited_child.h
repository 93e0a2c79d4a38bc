/* What a child coroutine, called again by its parent's resume, still does through its arguments. */
#pragma once

#include "flow/coroutine.h"

/* Whether the callee is a coroutine that took all it needs from `cell` before its own first suspension. */
bool is_taken_by_first_poll(struct program *program, const struct graph *graph, const struct node *call,
                            const struct place *cell);
/* Whether the callee is a coroutine that, once resumed, reads what `place` held before. */
bool is_read_by_resumed_child(struct program *program, const struct graph *graph, const struct node *call,
                              const struct place *place);
/* Whether the callee is a coroutine that waits after each write to `place`, so its last poll need not write
 * it. */
bool is_filled_before_last_poll(struct program *program, const struct graph *graph, const struct node *call,
                                const struct place *place);
