/*
 * A function's flow graph, with one instruction in each step.
 *
 * In a coroutine's graph the dispatch no longer leads to the resume labels. Each is reached from its own
 * suspensions instead, so that a path reads like a run of the coroutine from start to finish.
 */
#pragma once

#include "ir/value.h"

enum step_kind {
    STEP_NOTHING, /* a label, or where paths meet */
    STEP_DECLARE, /* `place` begins its life with no value */
    STEP_LOAD,    /* `place` */
    STEP_STORE,   /* `value`, if it is known, to `place`, which may be NULL */
    STEP_CALL,    /* `arguments`; through the pointer `value`, if it has no `name` */
    STEP_OPAQUE,  /* code that was not read: it may write what its `arguments` point to */
    STEP_POLL,    /* an ASYNC await polls the future at `place` */
    STEP_BRANCH,  /* on `value`, or on something unknown */
    STEP_JUMP,    /* goto, break or continue */
    STEP_RETURN,  /* `value` */
    STEP_THROW,
    STEP_SUSPEND, /* `point`; it follows the return or jump that departs */
};

enum edge_kind {
    EDGE_PLAIN,
    EDGE_TRUE,
    EDGE_FALSE,
    EDGE_CASE,    /* the value is among `values` */
    EDGE_DEFAULT, /* no case has the value; `label` is NULL if there is no default either */
    EDGE_LEAVE,   /* from a suspension, through any shared exit code, out of the function */
    EDGE_RESUME,  /* from a suspension to where a later poll goes on */
};

struct edge {
    enum edge_kind kind;
    struct step *from, *to;
    const struct node *label;
    struct range values;             /* of a case; or those of a struct condition that lead this way */
    bool is_examined, is_impossible; /* see confirm() */
    int64_t constant_bit;            /* of the constant that it requires, among its branch's `exclusions` */
    const struct edge
        *twin; /* the same way out of a test of what the branch's local was made from, or NULL */
    struct edge *next, *next_incoming;
};

/* A place at which a coroutine resumes. */
struct point {
    struct span span;         /* the await as the user typed it */
    const struct node *label; /* where it resumes; the await itself, for the ASYNC_* macros */
    const struct node *store; /* the assignment or call that saves it */
    const struct node *entry; /* the case of a goto table that leads to it */
    int64_t number;
    bool has_number;
    bool is_by_hand;
    bool lacks_case;        /* the number that it saves leads to no case of the dispatch */
    GPtrArray *suspensions; /* struct step */
};

/* A loop statement that can run more than once. */
struct loop {
    const struct step *head, *end;
    struct loop *outer;
    bool suspends;
};

struct step {
    enum step_kind kind;
    uint32_t index; /* in text order, but for suspensions */
    struct graph *graph;
    const struct node *node; /* what it was lowered from: for shapes/, and for rules about the text */
    struct span span;

    const struct place *place;
    const struct value *address; /* how `place` is found; NULL where a declaration or a macro names it */
    const struct value *value;
    const struct place
        *exclusions;     /* a branch's: it holds a bit for each constant that the tested place is not */
    int64_t every_value; /* those bits, if the constants are all that the place's type has; else 0 */
    const struct value *choice, *arm; /* at the end of an arm, if the choice has `taken` */
    const struct step *user;          /* what takes the value of a load or call, or NULL */

    const char *name;
    struct function *callee;         /* where a declaration was seen */
    struct function *special_member; /* the constructor that the call runs, or NULL */
    const struct summary *model;     /* or NULL */
    const struct type *result;
    const struct value **arguments;
    uint32_t argument_count;
    uint64_t const_arguments; /* a bit for each that points to const, by its own type or the parameter's */
    bool is_method, is_virtual;
    bool is_statement;  /* a call or store whose result is dropped without a cast to void */
    bool asks_size;     /* of a library's container, also where the code asks whether it is empty */
    bool is_query;      /* a call that only reads, and whose result is tested more than once */
    bool never_returns; /* a call that has turned out so */

    bool is_declaration;
    bool is_update; /* such as += */
    bool is_from_macro;
    bool is_async_macro;
    bool is_absent; /* a call of what has no declaration */
    bool may_jump;  /* it may be an absent macro that leaves the loop around it */
    bool is_deferred;
    bool is_reachable;
    bool is_in_prologue;
    bool leads_to_dispatch; /* in the prologue, and not on a way out of it */

    struct loop *loop;         /* the innermost, or NULL */
    const struct point *point; /* of a suspension, and of its departure */
    const struct point *wait;  /* the point whose own code or wait condition it is part of, or NULL */
    struct edge *edges;
    struct edge *incoming; /* from reachable steps only */
    struct memo *memos;    /* see analysis/effects.c */
};

#define FOR_EACH_EDGE(element, step) \
    for (struct edge *element = (step)->edges; element; element = element->next)
#define FOR_EACH_INCOMING(element, step) \
    for (const struct edge *element = (step)->incoming; element; element = element->next_incoming)

struct graph {
    struct arena *arena;
    struct program *program;
    struct function *function;
    struct places *places;
    GPtrArray *steps;
    struct step *entry, *exit;
    GHashTable *steps_by_node;
    GHashTable *loop_exits;
    GHashTable *points_by_call; /* where a macro call begins -> a point that it makes */
    GHashTable *tested;         /* the places that branches test, where a second look can tell something */
    GHashTable *steady;     /* those of them that outlast the frame, and that only this function changes */
    GHashTable *conditions; /* a test -> its struct condition */
    GHashTable *steps_by_root;
    bool is_recurring; /* the summary in hand keeps changing, so its paths are cut short */
};

/* Call graph_finish once the edges are final. */
struct graph *graph_build(struct program *program, struct function *function);
void graph_finish(struct graph *graph);

struct step *graph_add_step(struct graph *graph, enum step_kind kind, const struct node *node);
struct edge *graph_connect(struct graph *graph, struct step *from, struct step *to, enum edge_kind kind);

/* The step of a label, assignment, call, jump, switch or loop head, or an await's resume label; or NULL. */
struct step *step_at(const struct graph *graph, const struct node *node);
struct step *step_after_loop(const struct graph *graph, const struct node *loop);
/* The reachable steps that use the variable or what lies behind it, in text order. */
const GPtrArray *steps_of_root(struct graph *graph, const struct variable *root);
/* For the load of a local that is assigned once and never lent, that store; else NULL. */
const struct step *sole_store(const struct value *load);

/* These give NULL where there is no such place. */
const struct place *target_of_parameter(const struct graph *graph, uint32_t index);
const struct place *argument_target(const struct step *call, uint32_t index);
/* What the pointer of a call through one points to. */
const struct place *function_called_by(const struct step *call);
/* For a lambda, or a local that starts as one: a list of the addresses that it captures, then its copies.
 * Else NULL. */
const struct node *closure_of(const struct value *value);
/* Where the call's result is stored as it is. */
const struct place *place_of_result(const struct step *call);

/* The step that takes the value, past the loads that only select from it; or NULL. */
const struct step *final_user(const struct step *step);
/* Where the code from the step on first returns, branches, ends or goes back. */
const struct step *end_of_straight_run(const struct step *step);

/* Whether the step stores to the place, or is given its address. No callee is looked into. */
bool may_overwrite(const struct step *step, const struct place *place);
bool step_has_model(const struct step *step, effect_set kinds);

/* Source text on one line, cut short if need be. */
const char *quoted_text(struct arena *arena, struct span span);
/* In the user's words: what a macro's body calls goes by the name of that macro. */
const char *callee_name(const struct step *step);

/* A line for each reachable step, for tests and debugging. */
char *graph_text(const struct graph *graph);
