/* Follows the paths of a graph, shortest first, leaving out those that contradict their own branches. */
#pragma once

#include "flow/facts.h"

struct path {
    const struct step *step;
    const struct edge *via;
    const struct path *previous;
    struct facts facts; /* before the step */
    int64_t mark;       /* the visitor's own; paths with different marks are kept apart */
    bool has_resumed;

    int64_t mark_on_arrival;
    const struct path *next_at_step;
};

enum verdict { WALK_ON, END_PATH, END_WALK };

/* It may change the path's mark and facts. */
typedef enum verdict path_visitor(struct path *path, void *data);

struct walk {
    const struct graph *graph;
    path_visitor *visit;
    void *data;
    int64_t mark;
    const struct facts *facts; /* NULL for facts_before the start */
};

/* Visits what follows `start`. Returns whether a visitor ended the walk. */
bool walk_after(struct walk walk, const struct step *start);

/* What the branches that lead straight to a step have established. */
struct facts facts_before(const struct graph *graph, const struct step *step);

/* The first suspension that the path resumed from, or NULL. */
const struct step *first_suspension(const struct path *path);
