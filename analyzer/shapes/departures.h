/* Where each point of a coroutine leaves its function. */
#pragma once

#include "shapes/recognise.h"

struct wiring {
    struct coroutine *coroutine;
    struct graph *graph;
    GHashTable *escaping; /* steps with a way out that keeps the saved state */
    GHashTable *saving;   /* steps with a way out that writes a local copy of the state back */
    GHashTable *labels;   /* the steps of all points' labels and table entries */
    GHashTable *stores;   /* the nodes that save any point */
};

bool stores_state(const struct coroutine *coroutine, const struct step *step);
bool runs_straight_to(const struct step *step, const struct step *goal);

/* The returns and jumps by which the point suspends. The caller frees the list. */
GPtrArray *departures_of(const struct wiring *wiring, const struct point *point);
/* For a macro that prefixes a statement: cuts the paths that pass it by, and adds its returns to the list. */
void follow_prefixed_statement(const struct graph *graph, const struct point *point, GPtrArray *departures);
/* The label of a point that has no departure and yet does not plainly go on or finish; or NULL. */
const struct node *first_unclear_label(const struct coroutine *coroutine,
                                       const GPtrArray *departures_by_point);
