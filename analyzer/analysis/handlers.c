#include "analysis/handlers.h"

#include "analysis/unit_search.h"
#include "analysis/uses.h"
#include "base/each.h"
#include "shapes/coroutine.h"

static bool is_global(const struct place *place)
{
    return place && place->root->storage == STORAGE_GLOBAL && place->indirections == 0;
}

static bool is_shared_with_interrupts(const struct place *place)
{
    return is_global(place) && (place->type->is_volatile || place->root->type->is_volatile);
}

static bool stores_to(const struct step *step, const struct place *global)
{
    return step->kind == STEP_STORE && is_global(step->place) && may_be_same_object(step->place, global);
}

static bool lies_behind(const struct place *place, const struct place *pointer)
{
    while (place && place->parent && place->kind != PLACE_TARGET)
        place = place->parent;
    return place && is_global(place->parent) && may_be_same_object(place->parent, pointer);
}

static bool follows(const struct step *step, const struct place *pointer)
{
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (lies_behind(argument_target(step, i), pointer))
            return true;
    }
    return lies_behind(step->place, pointer);
}

/* A function that follows the pointer in a loop may do the whole transfer when it is called. */
static bool takes_one_element(const struct step *step, const struct place *pointer)
{
    return !step->loop && lies_behind(step->place, pointer);
}

static bool shares_flag(const struct graph *handler, const struct step *store)
{
    FOR_EACH(const struct step *, step, store->graph->steps) {
        if (step->kind == STEP_STORE && is_shared_with_interrupts(step->place) &&
            find_in_graph(handler, stores_to, step->place))
            return find_in_graph(handler, takes_one_element, store->place);
    }
    return false;
}

static bool gives_result(const struct step *step, const struct place *object G_GNUC_UNUSED)
{
    return step->kind == STEP_RETURN && step->value;
}

static bool touches_hardware(const struct step *step, const struct place *object G_GNUC_UNUSED)
{
    return step->address && step->address->type->target && step->address->type->target->is_volatile;
}

/*
 * Nothing calls a handler by name: a vector table finds it, or other code installs it. A function that is
 * handed data, or that the owner of the buffer hands on, is rather a callback that runs at once.
 */
static bool is_run_by_interrupt(const struct use *use, const struct step *store, GHashTable *seen)
{
    struct function *function = use->function;
    if (function == store->graph->function || !g_hash_table_add(seen, function) || is_entry_point(function) ||
        first_coroutine_of(use->program, function))
        return false;
    g_autoptr(GPtrArray) users = uses_of_function(use->program, function);
    bool is_called = false;
    bool may_be_callback = function->parameter_count > 0;
    for (guint i = 0; users && i < users->len; i++) {
        const struct use *user = users->pdata[i];
        if (user->node->kind == NODE_CALL && is_run_by_interrupt(user, store, seen))
            return true;
        is_called |= user->node->kind == NODE_CALL;
        may_be_callback |= user->function == store->graph->function;
    }
    const struct graph *graph = graph_of(use->program, function);
    return users && !is_called && !function->owner && !find_in_graph(graph, gives_result, NULL) &&
           (!function->is_static || users->len > 0) &&
           (!may_be_callback || find_in_graph(graph, touches_hardware, NULL));
}

static bool leads_to(const struct graph *graph, const struct function *callee, GHashTable *seen)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->callee == callee ||
            (has_readable_body(step->callee) && g_hash_table_add(seen, step->callee) &&
             leads_to(graph_of(graph->program, step->callee), callee, seen)))
            return true;
    }
    return false;
}

/* A register's header is often absent. */
static bool may_feed_hardware(const struct step *step, const struct place *pointer)
{
    return touches_hardware(step, NULL) ||
           (step->kind == STEP_STORE && step->place && step->place->root->is_invalid &&
            step->place->root != pointer->root);
}

/* What the owner of the buffer calls works on it at once, unless it feeds the hardware a first element. */
static bool is_own_helper(const struct graph *other, const struct step *store)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return !find_in_graph(other, may_feed_hardware, store->place) &&
           leads_to(store->graph, other->function, seen);
}

bool starts_transfer(const struct step *store)
{
    const struct graph *graph = store->graph;
    g_autoptr(GPtrArray) uses =
        is_global(store->place) ? visible_uses_of(graph->program, store->place->root) : NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; uses && i < uses->len; i++) {
        const struct use *use = uses->pdata[i];
        const struct graph *other = use->function != graph->function && has_readable_body(use->function)
                                        ? graph_of(use->program, use->function)
                                        : NULL;
        if (other && find_in_graph(other, follows, store->place) &&
            (shares_flag(other, store) ||
             (!is_own_helper(other, store) && is_run_by_interrupt(use, store, seen))))
            return true;
    }
    return false;
}

static bool asks_hardware(const struct value *test)
{
    if (!test)
        return false;
    bool asks = test->kind == VALUE_RESULT || (test->kind == VALUE_LOAD && test->type->is_volatile);
    for (uint32_t i = 0; test->kind == VALUE_OPERATION && i < test->count; i++)
        asks |= asks_hardware(test->operands[i]);
    return asks;
}

static bool is_left_on_answer(const struct loop *loop)
{
    FOR_EACH_INCOMING(edge, loop->end) {
        if (edge->from->kind == STEP_BRANCH && asks_hardware(edge->from->value))
            return true;
    }
    return false;
}

/* Such as what a loop does when it gives up. */
static bool is_on_way_out(const struct step *step, const struct loop *loop)
{
    while (step->edges && !step->edges->next && step->edges->to->index > step->index &&
           step->index < loop->end->index)
        step = step->edges->to;
    return step->index >= loop->end->index;
}

/* As in `again: if (busy) goto again;`. */
static bool goes_back_at_once(const struct step *test)
{
    FOR_EACH_EDGE(edge, test) {
        const struct step *step = edge->to;
        for (guint left = test->graph->steps->len;
             left > 0 && step->edges && (step->kind == STEP_NOTHING || step->kind == STEP_JUMP || step->user);
             left--)
            step = step->edges->to;
        if (step == test)
            return true;
    }
    return false;
}

bool is_test_of_spin(const struct step *step)
{
    if (step->kind != STEP_BRANCH || step->is_from_macro)
        return false;
    if (asks_hardware(step->value) && goes_back_at_once(step))
        return true;
    const struct loop *loop = step->loop;
    if (!loop || loop->suspends)
        return false;
    for (uint32_t i = loop->head->index; i < loop->end->index; i++) {
        const struct step *inner = step->graph->steps->pdata[i];
        bool counts = inner->is_update && inner->place && inner->place->is_in_frame;
        if (inner->kind == STEP_STORE && !((counts || is_on_way_out(inner, loop)) && is_left_on_answer(loop)))
            return false;
    }
    return true;
}

bool spins(const struct step *step)
{
    for (guint i = 0; step->model && i < step->model->clauses->len; i++) {
        const struct clause *clause = step->model->clauses->pdata[i];
        if (clause->kinds == EFFECT_UNLINK && !clause->object)
            return true;
    }
    const struct summary *summary =
        step->model ? NULL : callee_summary(step, (struct question){.topic = TOPIC_ESCAPE});
    return summary ? summary->kinds & EFFECT_UNLINK : is_test_of_spin(step);
}
