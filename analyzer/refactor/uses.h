/* Where the text of a function names one of its locals. */
#pragma once

#include "refactor/draft.h"

/* From its name to the end of its block. */
struct span scope_of(const struct variable *variable);
/* The local that the name means at that place of the function, or NULL. */
const struct variable *local_named(struct function *function, const char *name, struct span place);

/*
 * The spans of all uses, in order, with those that the tree lacks: under sizeof, in a skipped #if branch, in
 * an argument that a macro discards. NULL if some use cannot be rewritten.
 */
GArray *uses_of(struct draft *draft, struct function *function, const struct variable *variable);
