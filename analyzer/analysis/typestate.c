#include "analysis/typestate.h"

#include "base/each.h"

struct run {
    const struct transition *protocol;
    const struct tracked *tracked;
    GArray *faults;
};

static void add_fault(GArray *faults, const struct path *path)
{
    struct fault fault = {path->step, path->step->kind == STEP_RETURN
                                          ? facts_evaluate(&path->facts, path->step->value)
                                          : any_value};
    for (guint i = 0; i < faults->len; i++) {
        struct fault *known = &g_array_index(faults, struct fault, i);
        if (known->step == fault.step) {
            known->result = range_hull(known->result, fault.result);
            return;
        }
    }
    g_array_append_val(faults, fault);
}

static enum verdict apply_transitions(struct path *path, void *data)
{
    const struct run *run = data;
    int64_t state = path->mark;
    for (const struct transition *row = run->protocol; row->on && state >= 0; row++) {
        path->mark = state;
        if ((row->from == ANY_STATE || row->from == state) && row->on(run->tracked, path))
            state = row->to;
    }
    if (state <= FAULT && confirm(path) == WALK_AGAIN)
        return WALK_AGAIN;
    if (state <= FAULT)
        add_fault(run->faults, path);
    path->mark = state == REPORT ? path->mark : state;
    return path->mark >= 0 ? WALK_ON : END_PATH;
}

GArray *run_protocol(const struct transition *protocol, struct tracked tracked, int state,
                     const struct facts *facts)
{
    struct run run = {protocol, &tracked, g_array_new(FALSE, FALSE, sizeof(struct fault))};
    struct facts known = facts ? *facts : facts_before(tracked.start);
    if (tracked.cause && !range_is_any(tracked.cause->clause->result) &&
        tracked.start->result->kind != TYPE_RECORD) {
        known.call = tracked.start;
        known.result = tracked.cause->clause->result;
    }
    walk_after(tracked.start,
               (struct walk){.visit = apply_transitions, .data = &run, .mark = state, .facts = &known});
    return run.faults;
}

const struct step *first_fault(const struct transition *protocol, struct tracked tracked)
{
    g_autoptr(GArray) faults = run_protocol(protocol, tracked, 0, NULL);
    return faults->len > 0 ? g_array_index(faults, struct fault, 0).step : NULL;
}

static enum verdict follow_route(struct path *path, void *data)
{
    const struct route *route = data;
    const struct step *step = path->step;
    if (step == route->avoided || (step != route->goal && route->bars && route->bars(step, route->object)))
        return END_PATH;
    return step == route->goal || (route->arrives && route->arrives(step, route->object)) ? END_WALK
                                                                                          : WALK_ON;
}

bool has_route(const struct step *from, struct route route)
{
    return walk_after(from, (struct walk){.visit = follow_route, .data = &route});
}

static enum verdict find_dispatch_without(struct path *path, void *avoided)
{
    if (path->step == avoided || !path->step->leads_to_dispatch)
        return END_PATH;
    const struct step *next = path->step->graph->steps->pdata[path->step->index + 1];
    return next->is_in_prologue ? WALK_ON : END_WALK;
}

bool runs_on_every_poll(const struct step *step)
{
    return step->leads_to_dispatch &&
           !walk_after(step->graph->entry,
                       (struct walk){.visit = find_dispatch_without, .data = (void *)step});
}

bool is_back_at_start(const struct tracked *tracked, const struct path *path)
{
    return path->step == tracked->start;
}

bool is_suspended(const struct tracked *tracked G_GNUC_UNUSED, const struct path *path)
{
    return path->step->kind == STEP_SUSPEND;
}

bool is_returning(const struct tracked *tracked G_GNUC_UNUSED, const struct path *path)
{
    return path->step->kind == STEP_RETURN || path->step == path->step->graph->exit;
}

static bool is_absent_name(const struct value *value)
{
    while (value->operation == OPERATION_NEGATE)
        value = value->operands[0];
    return value->place && value->place->depth == 0 && value->place->root->storage == STORAGE_GLOBAL &&
           value->place->root->is_invalid;
}

static bool is_compared_with_absent_name(const struct step *call)
{
    const struct place *result = place_of_result(call);
    FOR_EACH(const struct step *, step, call->graph->steps) {
        for (uint32_t i = 0; step->kind == STEP_BRANCH && is_comparison(step->value) && i < 2; i++) {
            const struct value *side = step->value->operands[i];
            if ((side->step == call || (result && side->place == result)) &&
                is_absent_name(step->value->operands[!i]))
                return true;
        }
    }
    return false;
}

bool is_outcome_unclear(const struct effect *effect)
{
    const struct step *call = effect->step;
    if (call->user && call->graph->function->has_stand_ins && is_compared_with_absent_name(call))
        return true;
    return call->user && call->user->kind != STEP_RETURN && call->result->kind == TYPE_SCALAR &&
           range_is_any(effect->clause->result);
}

struct range result_at_faults(const GArray *faults)
{
    struct range result = any_value;
    for (guint i = 0; i < faults->len; i++) {
        struct range own = g_array_index(faults, struct fault, i).result;
        result = i == 0 ? own : range_hull(result, own);
    }
    return result;
}
