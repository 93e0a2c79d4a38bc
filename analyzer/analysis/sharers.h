/* The other functions of the project that use a lasting place. */
#pragma once

#include "analysis/effects.h"
#include "analysis/unit_search.h"

struct sharer {
    const struct graph *graph;
    const struct place *place; /* as that function names it. Behind a pointer, it may be another object */
};

typedef struct sharers {
    GPtrArray *list;
    bool is_whole;   /* no other code can name the place */
    bool is_defined; /* it lies in a variable that the project defines */
} Sharers;

/* This may read other files. */
struct sharers sharers_of(const struct graph *graph, const struct place *place);
void sharers_clear(struct sharers *sharers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sharers, sharers_clear)

/* Whether the function calls the sharer, itself or through the functions of its unit. */
bool is_helper_of(const struct sharer *sharer, const struct graph *graph);
/* Whether the code runs once: it is in a constructor, or on the one way from `main`, and in no loop. */
bool runs_at_start_up(struct program *program, struct function *function, const struct node *code);
bool does_only_at_start_up(const struct graph *graph, step_test *test, const struct place *object);
/* Whether code outside the project may change the global: it may be its own, or it may call back a writer. */
bool is_changed_by_strangers(const struct graph *graph, const struct place *global);
