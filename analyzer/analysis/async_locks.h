/* Locks and permits that a coroutine waits for, and may hold while it is suspended. */
#pragma once

#include "analysis/acquisitions.h"
#include "analysis/typestate.h"
#include "shapes/coroutine.h"

/*
 * Where the coroutine leaves it held for good, as a list of struct fault: a return, a suspension at which
 * drop() does not release it, or the same acquisition again.
 */
GArray *find_lock_leaks(const struct coroutine *coroutine, const struct effect *acquisition);
