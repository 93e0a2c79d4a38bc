/* An object, split into the parts whose values are tracked one by one, with what each step does to them. */
#pragma once

#include "analysis/effects.h"

struct access {
    const struct step *step;
    const struct step
        *site; /* the step to show: `step`, unless that is the end of a loop that fills an array */
    const struct place *place;
    effect_set kinds;
    struct range offsets;       /* of the elements that it can reach, where its index is not a constant */
    const struct place *cursor; /* for EFFECT_PARTLY: the lasting place that picks the element */
    /* For a write, the pointer from which the number is an offset; for a use, the function that is given it.
     */
    const struct place *holder;
    struct range position;          /* among that function's arguments */
    const struct value *pointer;    /* that it goes through, if that may also point to another variable */
    struct range unwritten_results; /* what a call with EFFECT_PARTLY returns where it has not written */
    bool is_certain;
    bool is_to_neighbour; /* it writes an element that is a cell of its own, so the array is being filled anew
                           */
};

/* A scalar, an element with a constant index, all other elements of an array together, or a union that is
 * used through several members and not byte by byte. */
struct cell {
    const struct place *place;
    GPtrArray *accesses; /* in text order, one for each step */
    GHashTable *by_step;
};

/* `object` is a variable, or the target of one. */
GPtrArray *cells_of(struct graph *graph, const struct place *object);
effect_set cell_effects(const struct cell *cell, const struct step *step);
/* The whole variable as one cell that any call may read: a bound on its cells that needs no summary. */
struct cell *coarse_cell_of(struct graph *graph, const struct variable *variable);
/* Whether the callee is a child that has no use for that argument after its first suspension. */
bool takes_in_first_poll(const struct step *call, uint32_t index);
/* Whether the load is such an argument. */
bool is_only_for_first_poll(const struct step *load);
