/* A project's own C port of the ASYNC_* macros: found by structure, and held to SafeC's rules by its names.
 */
#pragma once

#include "shapes/coroutine.h"

/* Whether the node is spelled by the macro of that name, which the user typed. */
bool is_made_by(const struct node *node, const char *macro);
/* The call with which a port's ASYNC_END panics. NULL for any other coroutine, and if it finishes instead. */
const struct step *panic_at_end_of_port(const struct coroutine *coroutine);
