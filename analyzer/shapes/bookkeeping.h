/* Which of a coroutine's variables serve its mechanism, and not its work. */
#pragma once

#include "shapes/coroutine.h"

/* The parameters, locals and static locals of a function, in text order. */
GPtrArray *variables_of(struct function *function);
/* Whether the state is in the variable, or is reached through it. */
bool is_state_variable(const struct coroutine *coroutine, const struct variable *variable);
/* Such as setting the flag by which a yield tells a resume from its first pass. */
bool is_bookkeeping(const struct coroutine *coroutine, const struct variable *variable,
                    const struct step *write);
