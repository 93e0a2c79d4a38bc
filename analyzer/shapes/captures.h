/* The loops and switches that a library's macros hide, and that a break or continue may bind to. */
#pragma once

#include "shapes/coroutine.h"

struct capture {
    const struct node *hidden; /* what the jump binds to */
    const struct node *shown;  /* what a reader takes it to bind to */
};

/* False unless the step is a break or continue for which the two differ. */
bool find_capture(const struct coroutine *coroutine, const struct step *jump, struct capture *capture);
