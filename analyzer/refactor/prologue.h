/* Code before the dispatch runs in every poll. What sets a lasting variable there must move into the body. */
#pragma once

#include "refactor/declaration.h"

/* The begin macro's call, or the head of a dispatch that is written by hand. */
struct span dispatch_text(const struct coroutine *coroutine);
bool is_in_prologue(const struct coroutine *coroutine, const struct variable *variable);

/*
 * Finds the statements of the prologue, the declaration aside, that set the variable. NULL if they or its
 * initialiser cannot move, because other code of the prologue depends on them.
 */
GPtrArray *movable_setters(struct draft *draft, const struct coroutine *coroutine,
                           const struct declaration *declaration, const GArray *uses);

bool has_constant_value(const struct variable *variable);
/*
 * C89 has no statement before a declaration. This gives the last of the declarations that begin at `first`,
 * or NULL if there are none, or if the variable's first value cannot wait until after them.
 */
const struct node *last_declaration_from(const struct node *first, const struct variable *variable,
                                         bool is_constant);

/* Puts statements that set the variable where the first poll, and no other, runs them. */
bool insert_at_start(struct draft *draft, const struct coroutine *coroutine,
                     const struct declaration *declaration, const GPtrArray *setters, const char *statements);
