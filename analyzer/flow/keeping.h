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

/* Addresses of locals, compound literals, alloca's memory and arena objects. */
GPtrArray *frame_keepings(struct program *program, const struct graph *graph);
/* What becomes of a parameter's value and still holds when the function returns. */
GPtrArray *lasting_keepings(struct program *program, const struct graph *graph,
                            const struct variable *parameter);

/* Whether the step overwrites the holder, or takes the object off its list. */
bool ends_keeping(struct program *program, const struct graph *graph, const struct keeping *keeping,
                  const struct step *step);
