/* What a poll function does with the waker in its context. */
#pragma once

#include "analysis/effects.h"
#include "shapes/coroutine.h"

/* The returns that give Pending on a path which leaves nothing to wake the task, in no particular order. */
GPtrArray *find_unwoken_returns(const struct coroutine *coroutine);
