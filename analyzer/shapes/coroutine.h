/* A recognised coroutine: its dispatch, its resume points and its graph. */
#pragma once

#include "ir/program.h"

enum mechanism {
    MECHANISM_ASYNC,       /* the ASYNC_* macros of SafeC and the reference header */
    MECHANISM_CASE,        /* a switch whose cases are the resume labels */
    MECHANISM_GOTO_TABLE,  /* a switch whose cases jump to them */
    MECHANISM_COMPUTED,    /* goto through a saved label address */
    MECHANISM_POLL_STATUS, /* a poll function of Nova's ABI */
    MECHANISM_LEAF,        /* a future's poll function, written by hand: it has no dispatch and no state */
};

struct coroutine {
    struct function *function;
    enum mechanism mechanism;
    const struct node *dispatch; /* NULL if ASYNC_BEGIN is missing, or a poll function tests no tag */
    const struct place *state;   /* NULL if it is behind a call */
    GPtrArray *points;           /* those that can suspend, in text order */
    GPtrArray *marks; /* points that a macro saves but that never suspend, as those of an exit or a fork */
    const struct node *unclear_label; /* of a point that leaves in a way that is not understood, or NULL */
    struct graph *graph;              /* NULL if the function did not compile */
    GPtrArray *suspensions;           /* the reachable ones of all points */
    GHashTable **lost_values;         /* for each kind of storage; see analysis/lost_values.h */
};

/* The coroutines of a function: nearly always none or one. If a suspension is not understood, this adds a
 * problem to the unit and marks the function as damaged. */
const GPtrArray *coroutines_of(struct program *program, struct function *function);
/* NULL if there is none, or if `function` is NULL. */
const struct coroutine *first_coroutine_of(struct program *program, struct function *function);

/* Whether it suspends through setjmp and longjmp, which leaves no label to analyse. */
bool resumes_by_longjmp(struct function *function);

/* The point whose own code holds the node, as its wait condition does; or NULL. */
const struct point *point_around(const struct coroutine *coroutine, const struct node *node);
/* The first point in the scope that a declaration or defer opens, or NULL. */
const struct point *first_point_in_scope(const struct coroutine *coroutine, const struct node *statement);
/* The first point that follows a statement in the text, or NULL. */
const struct point *first_point_after(const struct coroutine *coroutine, const struct node *statement);
/* The struct that holds the state, or NULL. */
const struct place *state_holder(const struct coroutine *coroutine);
/* Whether any path leads from the dispatch to its end. It must have a graph. */
bool can_finish(const struct coroutine *coroutine);
/* Whether a plain return gives what the macros give to suspend, so that the last point is resumed. */
bool is_suspension_by_hand(const struct step *leaving);
