#include "flow/same_course.h"

/* A retry loop tests its status right after the resume. */
enum { FURTHEST_TEST = 256 };

struct comparison {
    const struct graph *graph;
    const struct cell *cell;
    const struct facts *lost;
    struct facts fresh;
    unsigned steps;
};

static bool is_decided_alike(const struct comparison *comparison, const struct step *read)
{
    const struct graph *graph = comparison->graph;
    const struct step *test = read->kind == STEP_READ ? read->edges->to : NULL;
    if (!test || test->kind != STEP_BRANCH || place_tested_at(graph, test) != comparison->cell->place)
        return false;
    FOR_EACH_EDGE(edge, test) {
        struct facts lost = *comparison->lost;
        struct facts fresh = comparison->fresh;
        if (facts_apply_edge(&lost, graph, edge) != facts_apply_edge(&fresh, graph, edge))
            return false;
    }
    return true;
}

static enum verdict find_difference(struct path *path, void *data)
{
    struct comparison *comparison = data;
    unsigned effects = cell_effects(comparison->cell, path->step);
    bool may_read = (effects & (EFFECT_READS | EFFECT_UNKNOWN)) != 0;
    if (++comparison->steps > FURTHEST_TEST || (may_read && !is_decided_alike(comparison, path->step)))
        return END_WALK;
    if (path->via->kind == EDGE_RESUME)
        path->facts = comparison->fresh;
    return (effects & EFFECTS_THAT_REPLACE) ? END_PATH : WALK_ON;
}

bool takes_same_course(const struct graph *graph, const struct cell *cell, const struct path *suspension,
                       int64_t initial)
{
    if (!facts_bound(&suspension->facts, cell->place))
        return false;
    struct comparison comparison = {.graph = graph, .cell = cell, .lost = &suspension->facts};
    facts_set(&comparison.fresh, cell->place, initial);
    return !walk_after((struct walk){graph, find_difference, &comparison, 0, &suspension->facts},
                       suspension->step);
}
