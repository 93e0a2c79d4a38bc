/* The user's struct that holds a coroutine's state, and so can hold more. */
#pragma once

#include "refactor/declaration.h"

struct state_struct {
    const struct record *record;
    const struct place *place;
    const struct node *access; /* an expression that denotes it or points to it, in every poll */
    const char *prefix;        /* what comes before a member's name, such as `self->` */
    bool is_copied;
};

/* NULL if the state is in no struct, or in one of the library, such as a protothread's. */
const struct state_struct *state_struct_of(struct draft *draft, const struct coroutine *coroutine);
/* Whether the prefix means the state at that place of the coroutine. */
bool reaches_state(struct draft *draft, const struct coroutine *coroutine, const struct state_struct *state,
                   struct span place);

bool has_member(const struct record *record, const char *name);
/* Adds `name` with the local's type after the other fields. `comment` is for the end of its line, or "". */
bool add_field(struct draft *draft, const struct record *record, const struct declaration *declaration,
               const char *name, const char *comment);
