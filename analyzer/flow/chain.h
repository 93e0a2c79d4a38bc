/* Follows a call through visible callees to one with a given meaning. */
#pragma once

#include "flow/program.h"

struct chain {
    const struct node *call;  /* or a throw */
    const struct chain *next; /* within the callee; NULL at the call that has the meaning */
};

/* NULL if the step is not, and cannot lead to, such a call. Under MEANS_UNWINDING a throw counts too. */
const struct chain *chain_from(struct program *program, const struct graph *graph, const struct step *step,
                               enum meaning meaning);
const struct node *chain_end(const struct chain *chain);
