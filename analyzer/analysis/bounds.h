/* Proofs that one number is no greater than another, as `min(room / size, wanted) * size` is than `room`. */
#pragma once

#include "analysis/effects.h"

/* Whether the edge needs a number to exceed a limit to which it has been held. */
bool exceeds_bound(const struct edge *edge);
bool returns_at_most(struct graph *graph, const struct variable *parameter);
/* The offsets that a load or store can reach in `elements`, which stands for all those of an array. */
struct range offsets_reached(const struct step *step, const struct place *elements);
