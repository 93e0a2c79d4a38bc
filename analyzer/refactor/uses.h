/* Where the text of a function names one of its locals. */
#pragma once

#include "refactor/draft.h"

/* Everything in a function that bears one name. */
struct mentions {
    GPtrArray *nodes;
    GPtrArray *declared; /* struct variable */
    GArray *words;       /* spans in pairs: the word before, and the name */
    bool is_macro;
    bool is_in_macro; /* in the body of one that the function names, in any #if branch */
};

const struct mentions *mentions_of(struct draft *draft, struct function *function, const char *name);
/* The local that the name means at that place of the function, or NULL. */
const struct variable *local_named(struct draft *draft, struct function *function, const char *name,
                                   struct span place);

/*
 * The spans of all uses, in order, with those that the tree lacks: under sizeof, in a skipped #if branch, in
 * an argument that a macro discards. NULL if some use cannot be rewritten.
 */
GArray *uses_of(struct draft *draft, struct function *function, const struct variable *variable);
/* Whether the text of an expression with no assignment in it means the same anywhere in the function. */
bool can_be_copied(struct draft *draft, struct function *function, const struct node *expression);
