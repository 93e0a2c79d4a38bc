/* Values that are live at a resume, and that the prologue does not make again. */
#pragma once

#include "analysis/cells.h"
#include "shapes/coroutine.h"

struct lost_value {
    const struct step *write; /* NULL if nothing ever gave the variable a value */
    const struct step *suspension;
    const struct access *read;
    bool is_reset;     /* the prologue gives the variable another value meanwhile */
    GPtrArray *places; /* every part of the variable that is lost, this one included */
};

/* The first such value of a local, a parameter or a static; or NULL. */
const struct lost_value *find_lost_value(const struct coroutine *coroutine, const struct variable *variable);

/* Point -> the list of variables whose values are read after it. */
GHashTable *variables_live_at_points(struct program *program, const struct coroutine *coroutine);
