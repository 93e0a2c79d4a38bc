/* Values that the body writes to a variable, and that are read after a suspension. */
#pragma once

#include "flow/access.h"
#include "flow/coroutine.h"

struct carried_value {
    const struct access *write;
    const struct step *suspension;
    const struct access *read;
    bool is_reset;     /* the prologue gives the variable another value meanwhile */
    GPtrArray *places; /* every part of the variable that is carried, this one included */
};

/* The locals and static locals that a coroutine declares, in text order. */
GPtrArray *declared_variables(struct program *program, const struct coroutine *coroutine);

/* Finds the first such value, leaving out those that the coroutine saves and restores. */
bool find_carried_value(struct program *program, const struct coroutine *coroutine,
                        const struct variable *variable, struct carried_value *found);

/* Point -> the list of variables whose values are read after it. */
GHashTable *variables_live_at_points(struct program *program, const struct coroutine *coroutine);
