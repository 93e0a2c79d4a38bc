/* Follows the paths of a graph, shortest first, leaving out those that contradict their own branches. */
#pragma once

#include "ir/facts.h"

struct path {
    const struct step *step;
    const struct edge *via;
    const struct path *previous;
    int64_t mark; /* the visitor's own; paths with different marks are kept apart */
    bool has_resumed;

    int64_t mark_on_arrival;
    const struct path *next_at_step;
    struct facts facts; /* before the step */
};

enum verdict { WALK_ON, END_PATH, END_WALK, WALK_AGAIN };

/* It may change the path's mark and facts. */
typedef enum verdict path_visitor(struct path *path, void *data);

struct walk {
    path_visitor *visit;
    void *data;
    int64_t mark;
    const struct facts *facts; /* NULL for facts_before the start */
    /* May be NULL. Adds to `after` the nth way in which a call returns, or gives false if there is none. */
    bool (*outcome)(const struct step *call, const struct facts *before, guint n, struct facts *after);
};

/* Visits what follows `start`. Returns whether a visitor ended the walk. */
bool walk_after(const struct step *start, struct walk walk);

/* What the branches that lead straight to a step have established. */
struct facts facts_before(const struct step *step);

/* The first suspension that the path resumed from, or NULL. */
const struct step *first_suspension(const struct path *path);
/* A suspension or a return, and the shared or deferred code that runs between it and the exit. */
GPtrArray *steps_on_way_out(const struct step *start);

/* What the value is on this path: the arm of a `?:` that it took, or what it last stored in a local. */
const struct value *value_on_path(const struct path *path, const struct value *value);
/* For a visitor: uses the mark so that both arms of a `?:` go on to the value's user. */
enum verdict keep_choices_apart(struct path *path);
