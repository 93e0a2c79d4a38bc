/*
 * A function's flow graph, with one event in each step.
 *
 * In a coroutine's graph the dispatch no longer leads to the resume labels. Each is reached from its own
 * suspensions instead, so that a path reads like a run of the coroutine from start to finish.
 */
#pragma once

#include "flow/place.h"

enum step_kind {
    STEP_NOTHING, /* a label, or where paths meet */
    STEP_DECLARE, /* `place` begins its life with no value */
    STEP_READ,    /* `place` */
    STEP_WRITE,   /* `place`, which may be NULL; `value`, if it is an expression */
    STEP_CALL,    /* after its arguments */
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
    EDGE_CASE,    /* `label` has the value */
    EDGE_DEFAULT, /* no case has the value; `label` is NULL if there is no default either */
    EDGE_LEAVE,   /* from a suspension, through any shared exit code, out of the function */
    EDGE_RESUME,  /* from a suspension to where a later poll goes on */
};

struct edge {
    enum edge_kind kind;
    struct step *from, *to;
    const struct node *label;
    struct edge *next, *next_incoming;
};

struct step {
    enum step_kind kind;
    uint32_t index; /* in text order, but for suspensions */
    const struct node *node;
    const struct place *place;
    const struct node *value;
    const struct point *point; /* of a suspension, and of its departure */
    struct edge *edges;
    struct edge *incoming; /* from reachable steps only */
    bool is_reachable;
    bool is_in_prologue;
    bool leads_to_dispatch; /* in the prologue, and not on a way out of it */
};

#define FOR_EACH_EDGE(element, step) \
    for (struct edge *element = (step)->edges; element; element = element->next)
#define FOR_EACH_INCOMING(element, step) \
    for (const struct edge *element = (step)->incoming; element; element = element->next_incoming)

struct graph {
    struct arena *arena;
    struct function *function;
    struct places *places;
    GPtrArray *steps;
    struct step *entry, *exit;
    GHashTable *steps_by_node;
    GHashTable *loop_exits;
    GHashTable *suspending_loops;
    GHashTable *points_by_call; /* where a macro call begins -> a point that it makes */
    GHashTable *tested;         /* the places that branches test, where a second look can tell something */
    GHashTable *steady;        /* those of them that outlast the frame, and that only this function changes */
    GHashTable *conditions;    /* a test -> its struct condition */
    GHashTable *steps_by_root; /* see flow/access.h */
};

/* Call graph_finish once the edges are final. */
struct graph *graph_build(struct arena *arena, struct function *function, struct places *places,
                          enum language language);
void graph_finish(struct graph *graph);

struct step *graph_add_step(struct graph *graph, enum step_kind kind, const struct node *node);
struct edge *graph_connect(struct graph *graph, struct step *from, struct step *to, enum edge_kind kind);

/* The step of a label, assignment, call, jump, switch or loop head, or an await's resume label; or NULL. */
struct step *step_at(const struct graph *graph, const struct node *node);
struct step *step_after_loop(const struct graph *graph, const struct node *loop);
const struct place *target_of_parameter(const struct graph *graph, uint32_t index);
/* Where the call's result is assigned as it is, or NULL. */
const struct place *place_of_result(const struct graph *graph, const struct node *call);
/* What a write stores, unless it combines that with the old value. */
const struct node *stored_value(const struct step *write);
