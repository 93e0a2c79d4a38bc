/* The other functions of the project that use a lasting place. */
#pragma once

#include "analysis/effects.h"

struct sharer {
    const struct graph *graph;
    const struct place *place; /* as that function names it. Behind a pointer, it may be another object */
};

typedef struct sharers {
    GPtrArray *list;
    bool is_whole;          /* no other code can name the place */
    bool has_unseen_writer; /* there are signs of one: a pointer to the place, or code that was not read */
    bool is_defined;        /* it lies in a variable that the project defines */
} Sharers;

/* This may read other files. */
struct sharers sharers_of(const struct graph *graph, const struct place *place);
void sharers_clear(struct sharers *sharers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sharers, sharers_clear)

/* Whether it only gets the variable as an argument. Its callers name that, and so are sharers too. */
bool is_given_variable(const struct sharer *sharer, const struct place *place);
/* Whether code outside the project may change the global: it may be its own, or it may call back a writer. */
bool is_changed_by_strangers(const struct graph *graph, const struct place *global);
