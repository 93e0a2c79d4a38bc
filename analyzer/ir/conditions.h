/* Tests of more than one place, or of some bits of one, and what they say of each other. */
#pragma once

#include "ir/facts.h"
#include "ir/sum.h"

/* The part of find_tested_places for these, and for places that are compared with several constants. */
void find_conditions(struct graph *graph);

/* In relations.c. Whether the other facts leave a place, or a condition's `truth`, a value in the range. */
bool facts_allow(const struct facts *facts, const struct place *quantity, struct range range);
/* The place of a term such as `flags & 3`, or of one that is all of a place; else NULL. */
const struct place *masked_place(const struct term *term, int64_t *mask);
