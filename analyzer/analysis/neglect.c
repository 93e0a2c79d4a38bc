#include "analysis/neglect.h"

#include "analysis/futures.h"
#include "analysis/waits.h"
#include "base/each.h"
#include "shapes/future_types.h"

static bool may_poll(const struct step *step, const struct place *future)
{
    if (step->kind == STEP_POLL || step->kind == STEP_LOAD)
        return step->place &&
               (places_overlap(step->place, future) ||
                (step->place->kind == PLACE_MEMBER && may_be_same_object(step->place, future))) &&
               !(step->user && step_has_model(step->user, EFFECT_DROP));
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    add_targets(step->value, targets);
    for (uint32_t i = 0; !step_has_model(step, EFFECT_DROP) && i < step->argument_count; i++)
        add_targets(step->arguments[i], targets);
    FOR_EACH(const struct place *, target, targets) {
        const struct place *whole = whole_future(target);
        if (whole->kind == PLACE_MEMBER ? may_be_same_object(whole, future)
                                        : places_overlap(whole, future) && !has_readable_body(step->callee))
            return true;
    }
    return false;
}

static bool is_polled(const struct tracked *tracked, const struct path *path)
{
    return may_poll(path->step, tracked->object);
}

static bool is_replaced(const struct tracked *tracked, const struct path *path)
{
    return path->step->kind == STEP_STORE && path->step->place == tracked->object;
}

static bool is_never_polled(const struct step *store)
{
    static const struct transition until_polled[] = {
        {ANY_STATE, is_polled, FAULT}, {ANY_STATE, is_replaced, STOP}, {0}};
    if (first_fault(until_polled, (struct tracked){store, store->place, NULL}))
        return false;
    g_autoptr(GPtrArray) uses = find_all_in_unit(store->graph->program, may_poll, store->place);
    bool follows_await = false;
    FOR_EACH(const struct step *, use, uses) {
        if (use->graph != store->graph || use->kind != STEP_POLL)
            return false;
        follows_await |= use->index < store->index;
    }
    /* Before its first await, a child may be made only so that it can be dropped. */
    return uses->len == 0 || follows_await;
}

bool makes_unpolled_future(const struct coroutine *parent, const struct step *call)
{
    struct program *program = call->graph->program;
    const struct place *child = place_of_result(call);
    if ((!call->is_statement && !child) || !may_handle_futures(program))
        return false;
    if (!child)
        return step_has_model(call, EFFECT_FUTURE) || is_future_type(program, call->result);
    /* A poll of what is absent may not be known for one. */
    return child->kind == PLACE_MEMBER && child->parent == state_holder(parent) &&
           !parent->function->has_stand_ins && is_future_type(program, child->type) &&
           is_never_polled(call->user);
}

/* The one edge that the branch takes if the call gives that status, or NULL. */
static const struct edge *edge_taken(const struct step *branch, const struct step *call, struct range status)
{
    const struct edge *taken = NULL;
    FOR_EACH_EDGE(edge, branch) {
        struct facts facts = {.call = call, .result = status};
        facts_set(&facts, place_of_result(call), status);
        if (!facts_apply_edge(&facts, edge))
            continue;
        if (taken)
            return NULL;
        taken = edge;
    }
    return taken;
}

/* Empty unless branches are all that use the result. */
static GPtrArray *tests_of_result(const struct step *call)
{
    GPtrArray *tests = g_ptr_array_new();
    const struct place *result = place_of_result(call);
    if (!call->user)
        return tests;
    if (call->user->kind == STEP_BRANCH)
        g_ptr_array_add(tests, (void *)call->user);
    if (!result || result->depth > 0 || result->root->storage == STORAGE_GLOBAL || !call->user->is_statement)
        return tests;
    const GPtrArray *steps = steps_of_root(call->graph, result->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step->place != result ||
            (step->kind == STEP_LOAD && !(step->user && step->user->kind == STEP_BRANCH))) {
            g_ptr_array_set_size(tests, 0);
            break;
        }
        if (step->kind == STEP_LOAD)
            g_ptr_array_add(tests, (void *)step->user);
    }
    return tests;
}

bool mistakes_pending(const struct step *call)
{
    g_autoptr(GPtrArray) tests = tests_of_result(call);
    /* Only a call that hands in a state is worth having another file read for. */
    bool may_be_child = tests->len > 0 && (call->argument_count > 0 || has_readable_body(call->callee));
    const struct effect *child = may_be_child ? find_effect(call, TOPIC_SUSPEND, EFFECT_FINISH) : NULL;
    const struct summary *returns =
        child ? callee_summary(call, (struct question){.topic = TOPIC_RETURN}) : NULL;
    for (guint i = 0; returns && i < returns->clauses->len; i++) {
        struct range result = ((const struct clause *)returns->clauses->pdata[i])->result;
        bool is_alike = range_is_exact(result) && !range_has(child->clause->result, result.low);
        FOR_EACH(const struct step *, test, tests) {
            const struct edge *edge = edge_taken(test, call, result);
            is_alike &= edge && edge == edge_taken(test, call, child->clause->result);
        }
        if (is_alike)
            return true;
    }
    return false;
}

/* `== PT_YIELDED` takes one value from a generator on purpose. */
static bool names_status(const struct step *test)
{
    return is_comparison(test->value) && !node_is_from_macro(test->value->node);
}

const struct edge *way_on_while_pending(const struct step *call)
{
    struct wait_test wait;
    const struct step *test = call->user;
    const struct effect *child = test && find_wait(test, &wait) && wait.is_needed && !names_status(test)
                                     ? find_effect(call, TOPIC_SUSPEND, EFFECT_FINISH)
                                     : NULL;
    if (!child || edge_taken(test, call, child->clause->result) != wait.going_on)
        return NULL;
    const struct summary *returns = callee_summary(call, (struct question){.topic = TOPIC_RETURN});
    for (guint i = 0; returns && i < returns->clauses->len; i++) {
        const struct edge *taken =
            edge_taken(test, call, ((const struct clause *)returns->clauses->pdata[i])->result);
        if (taken && taken != wait.going_on)
            return wait.going_on;
    }
    return NULL;
}

const struct place *state_of_unseen_child(const struct coroutine *parent, const struct step *call)
{
    const struct place *own =
        parent->state && parent->state->kind == PLACE_MEMBER ? parent->state->parent : NULL;
    const struct place *given = argument_target(call, 0);
    const struct type *status = parent->function->result;
    if (!own || !given || given == own || !call->name || !own->type->name || !status ||
        g_strcmp0(given->type->name, own->type->name) != 0 || call->result->kind != status->kind ||
        call->result->size != status->size || !(call_effects_on(call, given) & EFFECT_USE))
        return NULL;
    FOR_EACH(const struct step *, step, call->graph->steps) {
        if (step->kind == STEP_CALL && step->wait && step->user && g_strcmp0(step->name, call->name) == 0)
            return place_transplant(call->graph->places, parent->state, own, given);
    }
    return NULL;
}
