#include "analysis/intent.h"

#include "base/each.h"
#include "shapes/bookkeeping.h"

/* A retry loop tests its status right after the resume. */
enum { FURTHEST_TEST = 256 };

/* The point that the step leads to without a branch, or NULL. */
static const struct point *point_straight_after(const struct step *step)
{
    while (!step->wait && !step->point && step->edges && !step->edges->next &&
           step->edges->to->index > step->index)
        step = step->edges->to;
    return step->wait ? step->wait : step->point;
}

static enum verdict find_next_lap(struct path *path, void *branch)
{
    if (path->step == branch)
        return END_WALK;
    return path->step->kind == STEP_SUSPEND ? END_PATH : WALK_ON;
}

/* A count in a loop that suspends on every lap is meant to add up over several polls. */
static bool can_run_out_in_one_poll(const struct step *branch)
{
    return !branch->loop || walk_after(branch, (struct walk){.visit = find_next_lap,
                                                             .data = (void *)branch,
                                                             .facts = &(struct facts){0}});
}

/* Whether the branch leads to a suspension only once the count has left its initial value. */
static bool suspends_when_spent(const struct step *branch, const struct place *count, int64_t initial)
{
    const struct point *when_spent = NULL;
    const struct point *when_fresh = NULL;
    FOR_EACH_EDGE(edge, branch) {
        struct facts fresh = {0};
        facts_set(&fresh, count, range_of(initial));
        if (point_straight_after(edge->to))
            *(facts_apply_edge(&fresh, edge) ? &when_fresh : &when_spent) = point_straight_after(edge->to);
    }
    return !branch->wait && when_spent && when_spent != when_fresh && can_run_out_in_one_poll(branch);
}

bool is_budget(const struct prologue *prologue)
{
    const struct place *count = prologue->cell->place;
    int64_t initial = 0;
    if (!initial_constant(prologue, &initial))
        return false;
    FOR_EACH(const struct access *, access, prologue->cell->accesses) {
        const struct step *step = access->step;
        const struct step *user = step->user;
        if (step->kind == STEP_STORE
                ? !step->is_in_prologue && !value_mentions(step->value, count->root) &&
                      !(is_constant(step->value, NULL) && step->value->number == initial)
                : step->kind != STEP_DECLARE && (step->kind != STEP_LOAD || !user ||
                                                 (user->place != count && user->kind != STEP_BRANCH)))
            return false;
    }
    unsigned tests = 0;
    FOR_EACH(const struct step *, step, prologue->coroutine->graph->steps) {
        bool is_about_count =
            (step->kind == STEP_BRANCH || step->place != count) && value_mentions(step->value, count->root);
        for (uint32_t i = 0; i < step->argument_count; i++)
            is_about_count |= value_mentions(step->arguments[i], count->root);
        is_about_count |= step->place != count && value_mentions(step->address, count->root);
        if (is_about_count && (step->kind != STEP_BRANCH || !suspends_when_spent(step, count, initial)))
            return false;
        tests += is_about_count;
    }
    return tests > 0;
}

GHashTable *reporting_exit(const struct prologue *prologue)
{
    const struct coroutine *coroutine = prologue->coroutine;
    if (prologue->writes->len == 0 || coroutine->suspensions->len == 0)
        return NULL;
    g_autoptr(GPtrArray) way_out = steps_on_way_out(coroutine->suspensions->pdata[0]);
    g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
    bool is_reported = false;
    FOR_EACH(struct step *, step, way_out) {
        g_hash_table_add(steps, step);
        const struct place *copy = step->kind == STEP_LOAD ? place_of_result(step) : NULL;
        if (!(cell_effects(prologue->cell, step) & EFFECT_READ))
            continue;
        if (copy && is_state_variable(coroutine, copy->root))
            return NULL;
        is_reported = true;
    }
    return is_reported ? g_steal_pointer(&steps) : NULL;
}

bool is_prepared_for_jump(const struct prologue *prologue, const struct step *jump)
{
    for (guint i = jump->index; i-- > 0;) {
        const struct step *step = jump->graph->steps->pdata[i];
        if (step->leads_to_dispatch)
            break;
        if (cell_effects(prologue->cell, step) & EFFECTS_THAT_REPLACE)
            return true;
    }
    /* `result = -1` is meant for the label if it is returned there. `fd = -1` hides what the label should
     * close. */
    bool is_returned = false;
    FOR_EACH(const struct access *, access, prologue->cell->accesses)
        is_returned |=
            access->step->kind == STEP_LOAD && access->step->user && access->step->user->kind == STEP_RETURN;
    return prologue->writes->len > 0 && (!prologue->is_blank || is_returned);
}

struct comparison {
    const struct cell *cell;
    const struct facts *lost;
    struct facts fresh;
    unsigned steps;
};

static bool is_decided_alike(const struct comparison *comparison, const struct step *read)
{
    const struct step *test = read->kind == STEP_LOAD ? read->user : NULL;
    if (!test || test->kind != STEP_BRANCH || place_tested_at(test) != comparison->cell->place)
        return false;
    FOR_EACH_EDGE(edge, test) {
        struct facts lost = *comparison->lost;
        struct facts fresh = comparison->fresh;
        if (facts_apply_edge(&lost, edge) != facts_apply_edge(&fresh, edge))
            return false;
    }
    return true;
}

static enum verdict find_difference(struct path *path, void *data)
{
    struct comparison *comparison = data;
    effect_set kinds = cell_effects(comparison->cell, path->step);
    if (++comparison->steps > FURTHEST_TEST ||
        ((kinds & (EFFECT_READ | EFFECT_USE)) && !is_decided_alike(comparison, path->step)))
        return END_WALK;
    if (path->via->kind == EDGE_RESUME)
        path->facts = comparison->fresh;
    return (kinds & EFFECTS_THAT_REPLACE) ? END_PATH : WALK_ON;
}

bool branches_alike(const struct cell *cell, const struct path *suspension, int64_t initial)
{
    if (range_is_any(facts_range(&suspension->facts, cell->place)))
        return false;
    struct comparison comparison = {.cell = cell, .lost = &suspension->facts};
    facts_set(&comparison.fresh, cell->place, range_of(initial));
    return !walk_after(
        suspension->step,
        (struct walk){.visit = find_difference, .data = &comparison, .facts = &suspension->facts});
}

struct resumption {
    const struct place *state, *flag;
    int64_t value;
};

/* Anything but tests and the suspension's own steps is progress. */
static enum verdict find_progress(struct path *path, void *data)
{
    const struct resumption *resumption = data;
    const struct step *step = path->step;
    if (!path->has_resumed || step->point)
        return END_PATH;
    facts_set(&path->facts, resumption->flag, range_of(resumption->value));
    bool is_idle = step->kind == STEP_NOTHING || step->kind == STEP_LOAD || step->kind == STEP_BRANCH ||
                   (step->kind == STEP_STORE && step->place == resumption->state);
    return is_idle && step != step->graph->exit ? WALK_ON : END_WALK;
}

static bool goes_on_with(const struct prologue *prologue, const struct step *suspension, int64_t value)
{
    struct resumption resumption = {prologue->coroutine->state, prologue->cell->place, value};
    return walk_after(
        suspension, (struct walk){.visit = find_progress, .data = &resumption, .facts = &(struct facts){0}});
}

bool is_yield_flag(const struct prologue *prologue, const struct step *suspension, int64_t stored,
                   int64_t initial)
{
    return !goes_on_with(prologue, suspension, stored) && goes_on_with(prologue, suspension, initial);
}
