/* The old and new numbers of a coroutine's awaits. */
#pragma once

#include "refactor/draft.h"

enum { UNKNOWN_NUMBER = -2 };

struct renumbered {
    struct span typed; /* the number; empty if a macro's definition holds it */
    const char *spelling;
    const char *child; /* the name of the future that it awaits, or NULL */
    int64_t old, new;
};

/* Makes each test of the state hold at the same awaits as before. `awaits` lists struct renumbered. */
bool update_state_tests(struct draft *draft, const struct coroutine *coroutine, const GPtrArray *awaits);
