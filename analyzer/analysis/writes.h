/* Who may change a place: a step of this function, or the unit's other functions. */
#pragma once

#include "analysis/effects.h"

/* By a store, or by a callee that is known to write it. */
bool is_write_to(const struct step *step, const struct place *place);
/* Also by moving a pointer that leads to it, or by handing it to a callee out of sight. */
bool is_seen_to_change(const struct step *step, const struct place *place);
/* Whether the step calls code out of sight that could name the global. */
bool calls_stranger_to(const struct step *step, const struct place *place);
/* Either of those. */
bool may_change(const struct step *step, const struct place *place);
/* Whether the step makes a C++ closure, or calls what may be one: that may change whatever it has captured.
 */
bool may_run_closure(const struct step *step);
/* Adds the loads and calls that a value is worked out from, looking through such locals. */
void add_inputs(const struct value *value, GPtrArray *inputs);
/* Whether the step computes that place's new value from its old one. */
bool advances(const struct step *step, const struct place *place);

struct mention {
    struct function *function;
    const struct node *node;
    const struct node *assignment; /* to it or to a part of it, or NULL */
    bool is_lent;                  /* its address is taken */
};

/* Where the project's functions in the unit name a global or, for a member, any member of that name. */
GArray *mentions_in_unit(const struct program *program, const struct place *place);
