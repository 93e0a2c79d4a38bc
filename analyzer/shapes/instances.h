/* Looks through the unit for signs that a coroutine runs more than once at a time. */
#pragma once

#include "shapes/coroutine.h"

/* The call or declaration that shows it, or an empty span. */
struct span second_instance(struct program *program, const struct coroutine *coroutine);
