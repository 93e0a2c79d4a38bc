#include "flow/liveness.h"

#include "base/each.h"

enum { BATCH = 64 };

/* A bit for each cell of the batch. */
struct masks {
    uint64_t live, replaced;
};

struct liveness {
    const struct graph *graph;
    const GPtrArray *cells;
    unsigned reading;
    guint batch;
    struct masks *masks; /* for each step; NULL before the first question */
    uint64_t live_on_any_resume;
};

struct liveness *liveness_new(const struct graph *graph, const GPtrArray *cells, unsigned reading)
{
    struct liveness *liveness = g_new(struct liveness, 1);
    *liveness = (struct liveness){.graph = graph, .cells = cells, .reading = reading};
    return liveness;
}

void liveness_free(struct liveness *liveness)
{
    g_free(liveness->masks);
    g_free(liveness);
}

static uint64_t bit_of(guint cell)
{
    return UINT64_C(1) << (cell % BATCH);
}

/* A suspension's number says nothing of its position, so it is updated with the step that leads to it. */
static bool update(struct liveness *liveness, const struct step *step)
{
    uint64_t after = 0;
    FOR_EACH_EDGE(edge, step) {
        if (edge->to->kind == STEP_SUSPEND)
            update(liveness, edge->to);
        after |= liveness->masks[edge->to->index].live;
        if (edge->kind == EDGE_RESUME && step->is_reachable)
            liveness->live_on_any_resume |= liveness->masks[edge->to->index].live;
    }
    struct masks *masks = &liveness->masks[step->index];
    uint64_t gained = after & ~masks->replaced & ~masks->live;
    masks->live |= gained;
    return gained != 0;
}

static void solve_batch_of(struct liveness *liveness, guint wanted)
{
    const GPtrArray *steps = liveness->graph->steps;
    if (liveness->masks && liveness->batch == wanted / BATCH)
        return;
    g_free(liveness->masks);
    liveness->masks = g_new0(struct masks, steps->len);
    liveness->batch = wanted / BATCH;
    liveness->live_on_any_resume = 0;
    for (guint i = liveness->batch * BATCH; i < liveness->cells->len && i / BATCH == liveness->batch; i++) {
        FOR_EACH(const struct access *, access, ((const struct cell *)liveness->cells->pdata[i])->accesses) {
            struct masks *masks = &liveness->masks[access->step->index];
            masks->live |= access->effects & liveness->reading ? bit_of(i) : 0;
            masks->replaced |= access->effects & EFFECTS_THAT_REPLACE ? bit_of(i) : 0;
        }
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (guint i = steps->len; i-- > 0;)
            has_changed |= update(liveness, steps->pdata[i]);
    }
}

bool is_live_before(struct liveness *liveness, guint cell, const struct step *step)
{
    solve_batch_of(liveness, cell);
    return (liveness->masks[step->index].live & bit_of(cell)) != 0;
}

bool is_live_on_resume(struct liveness *liveness, guint cell, const struct step *suspension)
{
    solve_batch_of(liveness, cell);
    if (!suspension)
        return (liveness->live_on_any_resume & bit_of(cell)) != 0;
    FOR_EACH_EDGE(edge, suspension) {
        if (edge->kind == EDGE_RESUME && is_live_before(liveness, cell, edge->to))
            return true;
    }
    return false;
}
