/* What a function does with the memory behind one parameter, through chains of visible callees. */
#pragma once

#include "flow/program.h"

struct summary {
    GPtrArray *accesses; /* struct access, in the callee's places; EFFECT_READS is of the caller's value */
    GPtrArray *keepings; /* struct keeping: those that outlast the call */
    bool frees;

    bool is_open;
    guint rests_on; /* the depth of the outermost open summary that this one has used */
};

/* NULL if the callee cannot be seen. */
const struct summary *argument_summary(struct program *program, const struct node *call, uint32_t argument);
/* Whether the call frees what the argument points to. */
bool frees_argument(struct program *program, const struct node *call, uint32_t argument);
