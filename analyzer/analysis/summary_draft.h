/* A summary in the making, which the files that work out its topics share. */
#pragma once

#include "analysis/effects.h"
#include "shapes/coroutine.h"

struct summary_draft {
    struct graph *graph;
    struct question question;
    const struct place *subject;
    const struct coroutine *coroutine; /* NULL for a plain function */
    struct facts on_entry;
    struct summary *summary;
    GPtrArray *effects; /* of the steps that can run, given the context */
};

bool walk_from_entry(const struct summary_draft *draft, path_visitor *visit, void *data);
const struct witness *witness_of(const struct step *step, const struct witness *next);

/* In summarise_accesses.c: for what a pointer or a global leads to, and for a struct that is passed by value.
 */
void summarise_accesses(struct summary_draft *draft);
void summarise_copy(const struct summary_draft *draft);
