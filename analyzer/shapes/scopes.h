/* SafeC's compiler refuses a jump into the scope of a local, whether or not it is used afterwards. */
#pragma once

#include "shapes/coroutine.h"

/* The first await whose resume would be such a jump, or NULL. */
const struct point *await_in_scope(const struct coroutine *coroutine, const struct variable *variable);
