/*
 * Protocols: what may happen to an object, in what order. A protocol is a table of transitions, and one
 * walker runs it along every path from the step at which the object enters its first state.
 */
#pragma once

#include "analysis/effects.h"
#include "analysis/unit_search.h"

struct tracked {
    const struct step *start;
    const struct place *object;
    const struct effect
        *cause; /* what happened at the start, or NULL. Its call is taken to return its result */
};

/* Whether it happens to the object at the path's step, or on the edge that led there. */
typedef bool event(const struct tracked *tracked, const struct path *path);

/* A protocol numbers its own states from 0. */
enum {
    ANY_STATE = -1,
    STOP = -2,   /* the path is of no more interest */
    FAULT = -3,  /* the path ends in a fault */
    REPORT = -4, /* a fault, after which the path goes on in the same state */
};

/* At each step the rows apply in their order, until one leads to a negative state. A table ends with a zero
 * row. */
struct transition { // NOLINT(*.Padding): a row reads in this order
    int from;
    event *on;
    int to;
};

struct fault {
    const struct step *step;
    struct range result; /* what the function returns there, if the step is a return */
};

/* The steps at which a path comes to FAULT, nearest first. `facts` is NULL for those that hold at the start.
 */
GArray *run_protocol(const struct transition *protocol, struct tracked tracked, int state,
                     const struct facts *facts);
/* NULL if there is none. */
const struct step *first_fault(const struct transition *protocol, struct tracked tracked);

/* A way to `goal`, or to a step that `arrives`, which does not pass `avoided` or one that `bars`. Any may be
 * NULL. */
struct route {
    const struct step *goal, *avoided;
    step_test *arrives, *bars;
    const struct place *object; /* for the tests */
};

/* Unlike a protocol, this takes a path as it comes, and reads no other file to confirm it. */
bool has_route(const struct step *from, struct route route);
/* Whether no poll comes to the dispatch without passing the step. */
bool runs_on_every_poll(const struct step *step);

/* Events that any protocol may use. */
event is_back_at_start, is_suspended, is_returning;

/* Whether the function tests a result of which it is not known what it means. */
bool is_outcome_unclear(const struct effect *effect);
/* What the function may return at any of the faults. */
struct range result_at_faults(const GArray *faults);
