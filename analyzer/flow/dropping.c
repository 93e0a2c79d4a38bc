#include "flow/dropping.h"

#include "flow/access.h"
#include "flow/futures.h"
#include "flow/restoring.h"
#include "flow/walk.h"

enum { STATE_DONE = -1, DEEPEST_HELPER = 6 };

/* drop() or a helper that it gives the future to, with the places as that function sees them. */
struct activation {
    struct program *program;
    const struct graph *graph;
    const struct place *self, *state, *child;
    unsigned depth;
    const struct node *found;
};

static struct activation activate(struct drop_run run, uint32_t parameter, unsigned depth)
{
    const struct graph *graph = graph_of(run.program, run.drop);
    struct places *places = graph->places;
    const struct place *self = target_of_parameter(graph, parameter);
    return (struct activation){run.program,
                               graph,
                               self,
                               place_rebase(places, run.state, self),
                               run.child ? place_rebase(places, run.child, self) : NULL,
                               depth,
                               NULL};
}

static bool zeroes_memory(const struct step *step)
{
    int64_t byte = 0;
    return step->kind == STEP_CALL && is_blank_value(step->node) &&
           (call_argument_count(step->node) < 3 ||
            (constant_value(call_argument(step->node, 1), &byte) && byte == 0));
}

enum handing { NOT_HANDED, HANDED_OUT_OF_SIGHT, HANDED_TO_HELPER };

static enum handing hands_over_self(const struct activation *caller, const struct step *step,
                                    struct activation *helper)
{
    for (uint32_t i = 0; step->kind == STEP_CALL && i < call_argument_count(step->node); i++) {
        if (place_pointed_to(caller->graph->places, call_argument(step->node, i)) != caller->self)
            continue;
        struct function *callee = visible_callee(step->node);
        if (!callee && zeroes_memory(step))
            return NOT_HANDED;
        if (!callee || i >= callee->parameter_count || caller->depth == DEEPEST_HELPER)
            return HANDED_OUT_OF_SIGHT;
        *helper = activate((struct drop_run){caller->program, callee, caller->state, caller->child}, i,
                           caller->depth + 1);
        return HANDED_TO_HELPER;
    }
    return NOT_HANDED;
}

static bool walk_from_entry(struct activation *activation, path_visitor *visit, const struct facts *facts)
{
    struct facts with_a_future = *facts;
    facts_set(&with_a_future, activation->self->parent, 1);
    return walk_after((struct walk){activation->graph, visit, activation, 0, &with_a_future},
                      activation->graph->entry);
}

static struct facts facts_for(const struct activation *helper, const struct activation *caller,
                              const struct path *path)
{
    struct facts facts = {0};
    for (uint32_t i = 0; i < path->facts.count; i++) {
        if (path->facts.list[i].place == caller->state)
            facts.list[facts.count++] = (struct fact){helper->state, path->facts.list[i].range};
    }
    return facts;
}

static bool stores_address_of_child(const struct activation *activation, const struct step *write)
{
    struct places *places = activation->graph->places;
    const struct node *value =
        write->place && !is_alias(places, write->place->root) ? stored_value(write) : NULL;
    FOR_EACH_NODE(node, value) {
        if (node->kind == NODE_ADDRESS && node->parent->kind != NODE_CALL &&
            place_is_part_of(place_pointed_to(places, node), activation->child))
            return true;
    }
    return false;
}

/* A child may be dropped by any call that takes it, by being moved out, and through a pointer set to it. */
static bool disposes_of_child(const struct activation *activation, const struct step *step)
{
    const struct place *child = activation->child;
    if (step->kind == STEP_WRITE)
        return stores_address_of_child(activation, step);
    if (zeroes_memory(step) || (step->kind == STEP_READ && step->node->parent->kind == NODE_CALL &&
                                g_strcmp0(step->node->parent->name, "forget") == 0))
        return false;
    if (step->kind == STEP_READ)
        return place_is_part_of(child, step->place) ||
               (place_depends_on(child, step->place) && child->indirections > 1);
    struct future_use use = future_use_at(activation->program, activation->graph, step);
    if (use.handling == HANDLING_DROPS)
        return !use.future || (use.future != activation->self && places_overlap(use.future, child)) ||
               (use.future->indirections > child->indirections && use.future->type->kind == TYPE_POINTER);
    for (uint32_t i = 0; step->kind == STEP_CALL && i < call_argument_count(step->node); i++) {
        const struct place *target =
            place_pointed_to(activation->graph->places, call_argument(step->node, i));
        bool only_asks = step->node->name && g_str_has_prefix(step->node->name, "is_");
        if (target != activation->self && places_overlap(target, child) && !only_asks)
            return true;
    }
    return false;
}

static enum verdict find_drop(struct path *path, void *data)
{
    struct activation *activation = data;
    struct activation helper;
    enum handing handing = hands_over_self(activation, path->step, &helper);
    bool drops = handing == HANDED_OUT_OF_SIGHT || disposes_of_child(activation, path->step);
    if (handing == HANDED_TO_HELPER) {
        struct facts facts = facts_for(&helper, activation, path);
        drops = walk_from_entry(&helper, find_drop, &facts);
    }
    activation->found = drops ? path->step->node : NULL;
    return drops ? END_WALK : WALK_ON;
}

static struct facts state_is(const struct activation *activation, int64_t number)
{
    struct facts facts = {0};
    facts_set(&facts, activation->state, number);
    return facts;
}

const struct node *may_drop_child(struct drop_run run, int64_t number)
{
    struct activation activation = activate(run, 0, 0);
    struct facts facts = state_is(&activation, number);
    walk_from_entry(&activation, find_drop, &facts);
    return activation.found;
}

static enum verdict find_exit_without_drop(struct path *path, void *data)
{
    const struct activation *activation = data;
    struct future_use use = future_use_at(activation->program, activation->graph, path->step);
    if (use.handling == HANDLING_DROPS && use.future == activation->child)
        return END_PATH;
    return path->step == activation->graph->exit ? END_WALK : WALK_ON;
}

bool always_drops_child(struct drop_run run, int64_t number)
{
    struct activation activation = activate(run, 0, 0);
    struct facts facts = state_is(&activation, number);
    return may_drop_child(run, number) && !walk_from_entry(&activation, find_exit_without_drop, &facts);
}

static bool may_store_done(const struct activation *activation, const struct path *path)
{
    const struct step *step = path->step;
    struct range range = facts_evaluate(&path->facts, activation->graph, stored_value(step));
    return step->place != activation->state || (range.low <= STATE_DONE && range.high >= STATE_DONE);
}

static enum verdict find_unfinished_exit(struct path *path, void *data);

static bool always_finishes(struct activation *activation, struct facts facts)
{
    return !walk_from_entry(activation, find_unfinished_exit, &facts);
}

static enum verdict find_unfinished_exit(struct path *path, void *data)
{
    struct activation *activation = data;
    const struct step *step = path->step;
    struct activation helper;
    enum handing handing = hands_over_self(activation, step, &helper);
    if (step->kind == STEP_WRITE && places_overlap(step->place, activation->state))
        path->mark = may_store_done(activation, path);
    else if (zeroes_memory(step) &&
             call_effects_on(activation->program, activation->graph, step, activation->state))
        path->mark = false;
    else if (handing == HANDED_TO_HELPER)
        path->mark |= always_finishes(&helper, facts_for(&helper, activation, path));
    else
        path->mark |= facts_show(&path->facts, activation->state, STATE_DONE) ||
                      (call_effects_on(activation->program, activation->graph, step, activation->state) &
                       EFFECTS_THAT_REPLACE);
    if (step != activation->graph->exit || path->mark)
        return WALK_ON;
    const struct path *last = path;
    while (last->via && last->step->kind != STEP_RETURN)
        last = last->previous;
    activation->found = last->step->node;
    return END_WALK;
}

const struct node *leaves_unfinished(struct drop_run run, int64_t number)
{
    struct activation activation = activate(run, 0, 0);
    return always_finishes(&activation, state_is(&activation, number)) ? NULL : activation.found;
}
