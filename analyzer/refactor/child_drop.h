/* Makes drop() release a child. */
#pragma once

#include "refactor/draft.h"

/* `child` is its text in the coroutine, such as self->nap. A drop() that does not exist is written. */
bool draft_child_drop(struct draft *draft, const struct coroutine *coroutine, const GPtrArray *points,
                      const char *child);
bool awaits_pointer(const struct point *point);
