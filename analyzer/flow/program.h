/* A unit under analysis, with what has been worked out about its functions. */
#pragma once

#include "flow/graph.h"
#include "flow/names.h"

typedef struct program {
    struct arena *arena;
    struct unit *unit;
    const struct extra_names *names;
    GHashTable *studies;             /* function -> struct study */
    GPtrArray *in_progress;          /* the summaries being made, innermost last */
    GHashTable *chains[MEANS_COUNT]; /* see flow/chain.h */
    unsigned chain_depth;
    GHashTable *forwarders; /* function -> struct future_use; see flow/forwarding.h */
    unsigned forwarding_depth;
    bool handles_futures;
} Program;

/* Each part is made on first use. */
struct study {
    struct places *places;
    struct graph *graph;
    GPtrArray *coroutines;
    struct summary **summaries; /* one for each parameter */
};

struct program *program_new(struct unit *unit, const struct extra_names *names);
void program_free(struct program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

struct study *study_of(struct program *program, struct function *function);
struct places *places_of(struct program *program, struct function *function);
/* The function's flow within one call. It must have a body. */
struct graph *graph_of(struct program *program, struct function *function);
/* The function that a call names, if its whole body can be read; else NULL. */
struct function *visible_callee(const struct node *call);
/* A method of a record, or the C function RECORD_name; NULL if there is none with a body. */
struct function *find_method(const struct program *program, const char *record, const char *name);
