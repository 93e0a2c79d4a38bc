/* A unit under analysis, with its functions as they have been lowered so far. */
#pragma once

#include "ir/graph.h"

/* What lowering knows of analysis/solver.h. */
struct solver {
    /* The programs of the other files that may define a function, for where no summary can stand for its
     * code. */
    GPtrArray *(*find_definers)(struct program *program, const char *name);
    /* Those of the other files that have one of these words, which spaces divide; NULL if there are many. */
    GPtrArray *(*find_users)(struct program *program, const char *words);
};

typedef struct program {
    struct arena *arena;
    struct unit *unit;
    const struct models *models;
    GHashTable *lowered;   /* function -> struct lowered */
    struct solver *solver; /* may be NULL */
    GHashTable *answers;   /* by the text of a question, the solver's or another about the whole unit */
    bool has_looked_for_futures, has_futures;
} Program;

/* Each part is made on first use. */
struct lowered {
    struct places *places;
    struct graph *graph;
    GPtrArray *coroutines;
    GHashTable *assigned_globals;
};

/* `model_lines` are the config's, and may be NULL. */
struct program *program_new(struct unit *unit, const char *const *model_lines);
void program_free(struct program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

struct lowered *lowered_of(struct program *program, struct function *function);
struct places *places_of(struct program *program, struct function *function);
/* The function's flow within one call. It must have a body. */
struct graph *graph_of(struct program *program, struct function *function);
/* Whether its frame lasts as long as the program. */
bool is_entry_point(const struct function *function);
bool has_readable_body(struct function *function);
/* The function that a call names, if its whole body can be read; else NULL. */
struct function *visible_callee(const struct node *call);
/* Those that it, or what it calls in the unit, assigns as a whole. `function` may be NULL. */
GHashTable *globals_assigned_by(struct program *program, struct function *function);
/* The one definition that the project's other files have, if it can be read. `owner` may be NULL. */
struct function *function_elsewhere(struct program *program, const char *name, struct program **owner);
/* A method of a record, or the C function RECORD_name; NULL if there is none with a body. */
struct function *find_method(const struct program *program, const char *record, const char *name);
/* The model of what a call names, or NULL. */
const struct summary *model_of_call(const struct program *program, const struct node *call);
bool call_has_model(const struct program *program, const struct node *call, effect_set kinds);
/* What a built-in model says that the call does to the memory behind an argument; 0 if none says. */
effect_set modelled_access(const struct node *call, uint32_t argument);
/* All that the built-in models say of the function that a node calls; 0 for any other node. */
effect_set effects_by_name(const struct node *node);
