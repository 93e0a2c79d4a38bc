#include "analysis/cancellation.h"

#include "analysis/escape.h"
#include "base/each.h"

/* A function that is given the pinned place is asked what it leaves there. */
bool call_outcome(const struct step *call, const struct facts *before, guint n, struct facts *after)
{
    const struct place *pinned = before->pinned;
    effect_set kinds = call_effects_on(call, pinned);
    bool is_asked = call->user || (kinds & EFFECTS_THAT_REPLACE);
    const struct summary *summary =
        is_asked ? callee_summary(call, (struct question){TOPIC_RETURN, NULL, context_of_call(call, before)})
                 : NULL;
    bool is_known = summary && summary != call->model;
    if (n >= (is_known ? summary->clauses->len : 1))
        return false;
    const struct clause *clause = is_known ? summary->clauses->pdata[n] : NULL;
    after->call = call;
    after->result = clause ? clause->result : any_value;
    if (!(kinds & EFFECTS_THAT_REPLACE))
        facts_set(after, pinned, facts_range(before, pinned));
    else if (clause && clause->object)
        facts_set(after, pinned, clause->value);
    else
        facts_set(after, pinned, kinds & EFFECT_FILL ? range_of(0) : any_value);
    return true;
}

static void add_cancellation(GPtrArray *effects, const struct step *step, const struct place *place)
{
    static const struct clause possible = {.kinds = EFFECT_CANCEL};
    struct effect *effect = ARENA_NEW(step->graph->arena, struct effect);
    *effect = (struct effect){.kinds = EFFECT_CANCEL, .step = step, .place = place, .clause = &possible};
    g_ptr_array_add(effects, effect);
}

/* Any call that is given a child may be the one that cancels it, unless it only asks, wipes or frees. */
static void add_cancelled_arguments(GPtrArray *effects, const struct step *call)
{
    for (uint32_t i = 0;
         !step_has_model(call, EFFECT_FILL | EFFECT_FREE | EFFECT_DROP) && i < call->argument_count; i++) {
        const struct place *target = argument_target(call, i);
        bool is_own_future = target && target->depth == 1 && target->root->storage == STORAGE_PARAMETER;
        if (!target || (is_own_future && callee_summary(call, (struct question){.topic = TOPIC_CANCEL})))
            continue;
        if (call->is_statement || (call_effects_on(call, target) & (EFFECT_WRITE | EFFECT_USE)))
            add_cancellation(effects, call, target);
    }
}

GPtrArray *cancellations_at(const struct path *path)
{
    const struct step *step = path->step;
    GPtrArray *effects = g_ptr_array_new();
    g_ptr_array_extend(effects, (GPtrArray *)effects_given(step, TOPIC_CANCEL, &path->facts), NULL, NULL);
    add_cancelled_arguments(effects, step);
    /* A child may also be moved out, or dropped through a pointer that is set to it. */
    if (step->kind == STEP_LOAD && step->place->type->kind != TYPE_SCALAR &&
        step->place->type->kind != TYPE_POINTER && !(step->user && step_has_model(step->user, EFFECT_FORGET)))
        add_cancellation(effects, step, step->place);
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    if (step->kind == STEP_STORE && step->place && !is_alias(step->graph->places, step->place->root))
        add_targets(step->value, targets);
    FOR_EACH(const struct place *, target, targets) {
        if (target->depth > 1)
            add_cancellation(effects, step, target);
    }
    return effects;
}

struct search {
    const struct place *state, *child;
    const struct step *found;
    step_test *test;
};

static bool walk_drop(struct drop_run run, int64_t number, path_visitor *visit, struct search *search)
{
    const struct graph *graph = graph_of(run.program, run.drop);
    const struct place *self = target_of_parameter(graph, 0);
    search->state = place_rebase(graph->places, run.state, self);
    search->child = run.child && run.child->root == run.state->root
                        ? place_rebase(graph->places, run.child, self)
                        : run.child;
    struct facts facts = {.pinned = search->state};
    facts_set(&facts, search->state, range_of(number));
    facts_set(&facts, self->parent, range_between(1, INT64_MAX));
    return walk_after(
        graph->entry,
        (struct walk){.visit = visit, .data = search, .facts = &facts, .outcome = call_outcome});
}

/* A drop through a pointer may be that of any child. */
static bool may_cancel(const struct effect *effect, const struct place *child)
{
    const struct place *place = effect->place;
    if ((effect->kinds & EFFECT_DROP) && (!place || place->indirections > child->indirections ||
                                          (place->root != child->root && place->indirections > 0)))
        return true;
    return places_overlap(place, child) ||
           (place && place->type->kind != TYPE_POINTER && place_depends_on(child, place));
}

static enum verdict find_drop(struct path *path, void *data)
{
    struct search *search = data;
    g_autoptr(GPtrArray) effects = cancellations_at(path);
    FOR_EACH(const struct effect *, effect, effects)
        search->found = may_cancel(effect, search->child) ? path->step : search->found;
    return search->found ? END_WALK : WALK_ON;
}

const struct step *may_drop_child(struct drop_run run, int64_t number)
{
    struct search search = {0};
    walk_drop(run, number, find_drop, &search);
    return search.found;
}

static enum verdict find_passing(struct path *path, void *data)
{
    const struct search *search = data;
    return search->test(path->step, search->child) ? END_WALK : WALK_ON;
}

bool may_drop_do(struct drop_run run, int64_t number, step_test *test)
{
    return walk_drop(run, number, find_passing, &(struct search){.test = test});
}

static enum verdict find_exit_without_drop(struct path *path, void *data)
{
    const struct search *search = data;
    const GPtrArray *effects = effects_given(path->step, TOPIC_CANCEL, &path->facts);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & EFFECT_DROP) && effect->clause->is_certain && effect->place == search->child)
            return END_PATH;
    }
    return path->step == path->step->graph->exit ? END_WALK : WALK_ON;
}

bool always_drops_child(struct drop_run run, int64_t number)
{
    struct search search = {0};
    return may_drop_child(run, number) && !walk_drop(run, number, find_exit_without_drop, &search);
}

static enum verdict find_unfinished_exit(struct path *path, void *data)
{
    struct search *search = data;
    if (path->step != path->step->graph->exit ||
        range_has(facts_range(&path->facts, search->state), STATE_DONE))
        return WALK_ON;
    const struct path *last = path;
    while (last->via && last->step->kind != STEP_RETURN)
        last = last->previous;
    search->found = last->via ? last->step : path->step;
    return confirm(path);
}

const struct step *leaves_unfinished(struct drop_run run, int64_t number)
{
    struct search search = {0};
    return walk_drop(run, number, find_unfinished_exit, &search) ? search.found : NULL;
}
