/* The parts of a local's declaration, and the texts that can take its place. */
#pragma once

#include "refactor/draft.h"

struct declaration {
    const struct variable *variable;
    struct span statement;
    struct span own;          /* the declarator and its initialiser */
    struct span value;        /* the initialiser; may be empty */
    struct span comma_before; /* empty for the first declarator */
    struct span sign_after;   /* `,` or `;` */
    const struct node *loop;  /* the `for` whose header it stands in, or NULL */
    bool is_modern;           /* new code need not keep to C89 */

    /* The type of a variable that can be assigned and needs no initialiser, as written around its name. */
    const char *before_name, *after_name;
};

/* False if it is not written out plainly, or its type cannot be spelled without its surroundings. */
bool read_declaration_parts(struct draft *draft, struct function *function, const struct variable *variable,
                            struct declaration *declaration);

/* Such as `char *name[4]`. */
const char *declared_as(struct draft *draft, const struct declaration *declaration, const char *name);
/* Statements that give `target` what the initialiser `value` gave, or NULL. */
const char *assignment_of(struct draft *draft, const struct declaration *declaration, const char *target,
                          const char *value);
/* Takes the declarator out of its statement, and puts `statements` (may be NULL) at its place. */
void replace_declarator(struct draft *draft, const struct declaration *declaration, const char *statements);

/* The type that `auto` takes from the value, ready for a name to follow; NULL if the code does not spell it.
 */
const char *deduced_type(struct draft *draft, const struct node *value);
