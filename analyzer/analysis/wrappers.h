/* Futures that are handled by way of another: through an `async_future *`, or a timeout or select. */
#pragma once

#include "analysis/effects.h"

/* Whether it is what an `async_future *` points to: the `future` member of some struct. */
bool is_pointee(const struct place *place);
bool is_wrapper(const struct program *program, const struct place *place);
/* The futures that `outer` leads to on every path to the step. */
GPtrArray *inner_futures(const struct step *step, const struct place *outer);
/* The futures that any step of the function makes the pointer to `target` point to. */
GPtrArray *possible_pointees(const struct graph *graph, const struct place *target);
