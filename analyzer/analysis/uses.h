/* Every use of a name, for what can be known only when all of them are in sight. */
#pragma once

#include "ir/program.h"

struct use {
    struct program *program;
    struct function *function; /* NULL for the definition of a global */
    const struct node *node;   /* for that, a NODE_DECLARE with no children */
};

/* These give lists of struct use; NULL if a function could not be read, or if too many other files have the
 * name. */
GPtrArray *uses_of_variable(struct program *program, struct function *user, const struct variable *variable);
/* The same for a global, but never NULL: those that are in sight. */
GPtrArray *visible_uses_of(struct program *program, const struct variable *global);
/* Its calls, and where it is a value. */
GPtrArray *uses_of_function(struct program *program, const struct function *function);
GPtrArray *visible_uses_of_function(struct program *program, const struct function *function);
/* Where it is selected, the braced lists of its struct, and the definitions of all globals and statics. */
GPtrArray *uses_of_member(struct program *program, const struct record *record, const char *member);
/* Where a member of that name is selected, in the program and those others. */
GPtrArray *visible_uses_of_member(struct program *program, const GPtrArray *others, const char *member);

/* Also across units. `a` may be NULL. */
bool same_function(const struct function *a, const struct function *b);

/* From a variable or a member, up through the members and elements that are selected of it. */
const struct node *selected_object(const struct node *node);
bool is_assigned(const struct node *object);
bool is_lent(const struct node *object);
