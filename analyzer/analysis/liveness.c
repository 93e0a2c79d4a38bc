#include "analysis/liveness.h"

#include "base/each.h"

enum { BATCH = 64 };

/* A bit for each cell of the batch. */
struct masks {
    uint64_t live, replaced;
};

struct liveness {
    const struct graph *graph;
    const GPtrArray *cells;
    enum need need;
    guint batch;
    struct masks *masks; /* for each step; NULL before the first question */
    uint64_t *changed;   /* a bit for each step */
    uint64_t live_on_any_resume;
};

struct liveness *liveness_new(const struct graph *graph, const GPtrArray *cells, enum need need)
{
    struct liveness *liveness = g_new(struct liveness, 1);
    *liveness = (struct liveness){.graph = graph, .cells = cells, .need = need};
    return liveness;
}

void liveness_free(struct liveness *liveness)
{
    g_free(liveness->masks);
    g_free(liveness->changed);
    g_free(liveness);
}

static uint64_t bit_of(guint cell)
{
    return UINT64_C(1) << (cell % BATCH);
}

static void mark_changed(struct liveness *liveness, const struct step *step)
{
    liveness->changed[step->index / BATCH] |= bit_of(step->index);
}

/* The cells are behind one pointer, and where that is null there are none. */
static bool finds_pointer_null(const struct liveness *liveness, const struct edge *edge)
{
    const struct place *tested = place_tested_at(edge->from);
    struct facts given = {0};
    facts_set(&given, tested, range_between(1, INT64_MAX));
    return tested && tested->depth == 0 && tested->type->kind == TYPE_POINTER &&
           tested->root == ((const struct cell *)liveness->cells->pdata[0])->place->root &&
           !facts_apply_edge(&given, edge);
}

/* A suspension's index says nothing of its position, so it passes a change on at once. */
static void spread_back(struct liveness *liveness, const struct step *step)
{
    uint64_t live = liveness->masks[step->index].live;
    FOR_EACH_INCOMING(edge, step) {
        if (liveness->need == NEEDED_AT_THE_EXIT && finds_pointer_null(liveness, edge))
            continue;
        struct masks *before = &liveness->masks[edge->from->index];
        uint64_t gained = live & ~before->replaced & ~before->live;
        before->live |= gained;
        liveness->live_on_any_resume |= edge->kind == EDGE_RESUME ? live : 0;
        if (gained && edge->from->kind == STEP_SUSPEND)
            spread_back(liveness, edge->from);
        else if (gained)
            mark_changed(liveness, edge->from);
    }
}

/* Against the order of the text, so that most changes are passed on in the same sweep. */
static bool sweep(struct liveness *liveness)
{
    const GPtrArray *steps = liveness->graph->steps;
    bool has_changed = false;
    for (guint word = (steps->len / BATCH) + 1; word-- > 0;) {
        for (guint bit = BATCH; liveness->changed[word] && bit-- > 0;) {
            if (!(liveness->changed[word] & bit_of(bit)))
                continue;
            liveness->changed[word] &= ~bit_of(bit);
            spread_back(liveness, steps->pdata[(word * BATCH) + bit]);
            has_changed = true;
        }
    }
    return has_changed;
}

static bool is_needed_by(enum need need, const struct access *access)
{
    return need != NEEDED_AT_THE_EXIT &&
           (access->kinds & (need == NEEDED_BY_USES ? EFFECT_READ | EFFECT_USE : EFFECT_READ));
}

static bool is_replaced_by(enum need need, const struct access *access)
{
    if (need == NEEDED_AT_THE_EXIT)
        return access->is_certain && (access->kinds & EFFECT_WRITE) && access->place->is_exact;
    return (access->kinds & EFFECTS_THAT_REPLACE) &&
           !(need == NEEDED_BY_USES && (access->kinds & (EFFECT_EARLY | EFFECT_PARTLY)));
}

static void solve_batch_of(struct liveness *liveness, guint wanted)
{
    const GPtrArray *steps = liveness->graph->steps;
    if (liveness->masks && liveness->batch == wanted / BATCH)
        return;
    g_free(liveness->masks);
    liveness->masks = g_new0(struct masks, steps->len);
    if (!liveness->changed)
        liveness->changed = g_new0(uint64_t, (steps->len / BATCH) + 1);
    liveness->batch = wanted / BATCH;
    liveness->live_on_any_resume = 0;
    for (guint i = liveness->batch * BATCH; i < liveness->cells->len && i / BATCH == liveness->batch; i++) {
        FOR_EACH(const struct access *, access, ((const struct cell *)liveness->cells->pdata[i])->accesses) {
            struct masks *masks = &liveness->masks[access->step->index];
            masks->live |= is_needed_by(liveness->need, access) ? bit_of(i) : 0;
            masks->replaced |= is_replaced_by(liveness->need, access) ? bit_of(i) : 0;
            mark_changed(liveness, access->step);
        }
    }
    if (liveness->need == NEEDED_AT_THE_EXIT) {
        liveness->masks[liveness->graph->exit->index].live = UINT64_MAX;
        mark_changed(liveness, liveness->graph->exit);
    }
    while (sweep(liveness))
        continue;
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
