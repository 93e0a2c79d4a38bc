/* What the parts of cells_of share: it collects the accesses to an object, and then sorts them into cells. */
#pragma once

#include "analysis/cells.h"

struct collection {
    struct graph *graph;
    const struct place *object;
    GPtrArray *accesses;
    GPtrArray *holders;    /* where the object's address was stored */
    bool is_with_lambda;   /* one that refers to it has been copied or captured */
    struct copies *copies; /* if the object is asked about as the copy of another; else NULL */
    GHashTable *views;     /* a union -> the one member through which it is used, or "" */
    bool has_new_pun;      /* a union has turned out to be used through a second member */
};

/* In accesses.c. */
void collect_accesses(struct collection *collection);
bool belongs(const struct collection *collection, const struct place *place);
const struct place *any_element(const struct collection *collection, const struct place *element);
struct access *collect_access(struct collection *collection, const struct step *step,
                              const struct place *place, effect_set kinds);
/* In copies.c. Puts in place of the load of a whole struct those parts that its copy needs. */
void refine_copies(struct collection *collection);
/* Adds the paths of the parts of a struct in the frame that may be read from the step on. `copies` may be
 * NULL. */
void add_needed_parts(GPtrArray *paths, const struct place *copy, const struct step *from,
                      struct copies *copies);
/* In cells.c. */
GPtrArray *collect_cells(struct graph *graph, const struct place *object, struct copies *copies);
