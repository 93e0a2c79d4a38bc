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
    bool is_whole;            /* no other code can name the place */
    bool has_nameless_writer; /* as a lambda that reaches the member through its `this` */
    bool is_defined;          /* it lies in a variable that the project defines */
} Sharers;

/* This may read other files. */
struct sharers sharers_of(const struct graph *graph, const struct place *place);
void sharers_clear(struct sharers *sharers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sharers, sharers_clear)

/* Whether the function calls the sharer, itself or through the functions of its unit. */
bool is_helper_of(const struct sharer *sharer, const struct graph *graph);
typedef bool caller_test(const struct graph *caller, const void *data);
/* Whether the function has callers, and each passes the test, is start-up code, or is itself run only so. */
bool is_run_only_by(const struct graph *graph, caller_test *test, const void *data);
/* Whether code that sets the place runs once: in no loop, and on the one way from `main` or from the
 * constructor of the place's own object. `place` may be NULL. */
bool runs_at_start_up(const struct graph *graph, const struct node *code, const struct place *place);
bool does_only_at_start_up(const struct graph *graph, step_test *test, const struct place *place);
/* Whether code outside the project may change the global: it may be its own, or it may call back a writer. */
bool is_changed_by_strangers(const struct graph *graph, const struct place *global);
