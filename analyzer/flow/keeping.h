/* Where a function lets an address outlive its own frame. */
#pragma once

#include "flow/program.h"

struct keeping {
    const struct step *step;    /* a write, a call or a return */
    const struct node *origin;  /* the expression that yields the address */
    const struct place *lent;   /* what it points to; NULL for memory without a name */
    const struct place *holder; /* NULL if it is kept out of sight, or returned */
    bool is_linked;             /* a callee has put the object where other code will come upon it */
};

/* Follows a parameter's value or, for NULL, the addresses of locals, compound literals, alloca's memory and
 * arena objects. */
GPtrArray *find_keepings(struct program *program, const struct graph *graph,
                         const struct variable *parameter);
