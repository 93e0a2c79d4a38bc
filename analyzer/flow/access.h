/* What the steps of a graph do to one object, directly and through the functions that they call. */
#pragma once

#include "flow/program.h"

/* A step that reads and writes does so in that order. */
enum effect {
    EFFECT_READS = 1 << 0,
    EFFECT_WRITES = 1 << 1,
    EFFECT_UNKNOWN = 1 << 2, /* an unseen callee may read or write */
    EFFECT_CLEARS = 1 << 3,  /* the old value may be gone, but no new one is known to be there */
    EFFECT_EARLY = 1 << 4,   /* an awaited child wrote it in an earlier poll, and does not when resumed */
    EFFECTS_THAT_REPLACE = EFFECT_WRITES | EFFECT_UNKNOWN | EFFECT_CLEARS,
};

struct access {
    const struct step *step;
    const struct node *node; /* the code to show for it */
    const struct place *place;
    unsigned effects;
};

/* A part of an object whose value is tracked as one: a scalar member, or a whole array or union. */
struct cell {
    const struct place *place;
    GPtrArray *accesses; /* in text order, one for each step */
    GHashTable *by_step;
};

/* The reachable steps that use the variable or what lies behind it; NULL if there are none. */
const GPtrArray *steps_of_root(struct graph *graph, const struct variable *root);

/* `object` is a variable, or the target of one. */
GPtrArray *cells_of(struct program *program, struct graph *graph, const struct place *object);
unsigned cell_effects(const struct cell *cell, const struct step *step);

/* What a call does to the memory at `target`, to which an argument points: a list of struct access. */
GPtrArray *argument_accesses(struct program *program, const struct graph *graph, const struct step *call,
                             uint32_t argument, const struct place *target);
/* The effects on `place` of all arguments of a call, together. */
unsigned call_effects_on(struct program *program, const struct graph *graph, const struct step *call,
                         const struct place *place);
