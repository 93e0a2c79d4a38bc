/* Who else gives an async lock back, and so whether that is its taker's job. */
#pragma once

#include "analysis/acquisitions.h"
#include "shapes/coroutine.h"

enum lock_custom {
    HANDED_OVER,     /* some code releases it that has not taken it */
    GIVEN_BY_TAKERS, /* other code releases it, and all that does has taken it before */
    NEVER_GIVEN,     /* it is no semaphore, and no other code releases it */
    CUSTOM_UNKNOWN,
};

/* This may read other files. */
enum lock_custom custom_of(const struct coroutine *holder, const struct effect *acquisition);
