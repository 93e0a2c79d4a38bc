/* Follows one of SafeC's JoinHandles back to the task that it was made for. */
#include "analysis/futures.h"
#include "analysis/tasks.h"
#include "base/each.h"
#include "shapes/future_types.h"

/* A task and the future in it count as one. `members` leads from a place or a value to a handle within it. */
struct trail {
    struct graph *graph;
    const struct step *at;
    GPtrArray *members;  /* names, the outermost last */
    GHashTable *visited; /* the stores and callees that it has gone through */
};

/* What was found at the end of a trail. */
struct origin {
    const struct place *task;      /* if a call made the handle */
    const struct step *maker;      /* that call */
    const struct place *parameter; /* if it came in by value, with the trail's members still to follow */
};

static struct origin origin_of_value(struct trail *trail, const struct value *value);

static bool may_set(const struct step *step, const struct place *place)
{
    if (step->kind == STEP_STORE)
        return places_overlap(step->place, place);
    return step->kind == STEP_OPAQUE || (step->kind == STEP_CALL && !step->model && step->is_statement &&
                                         (call_effects_on(step, place) & EFFECTS_THAT_REPLACE));
}

/* The one step that sets the place on every path to `at`, or NULL. */
static const struct step *reaching_store(const struct step *at, const struct place *place)
{
    const struct step *found = NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)at);
    FOR_EACH(const struct step *, later, queue) {
        FOR_EACH_INCOMING(edge, later) {
            if (!g_hash_table_add(seen, edge->from))
                continue;
            if (edge->from == at->graph->entry || (found && may_set(edge->from, place)))
                return NULL;
            if (may_set(edge->from, place))
                found = edge->from;
            else
                g_ptr_array_add(queue, edge->from);
        }
    }
    return found;
}

/* A task may be filled in after a handle of it has been made. */
static const struct step *store_seen_by(const struct step *at, const struct place *place)
{
    const struct step *only = NULL;
    FOR_EACH(const struct step *, step, at->graph->steps) {
        if (!step->is_reachable || !may_set(step, place))
            continue;
        if (only)
            return reaching_store(at, place);
        only = step;
    }
    return place->is_in_frame || place->indirections == 0 ? only : reaching_store(at, place);
}

static struct origin origin_of_place(struct trail *trail, const struct place *place)
{
    while (trail->members->len > 0)
        place = place_child(trail->graph->places, place, PLACE_MEMBER,
                            g_ptr_array_steal_index(trail->members, trail->members->len - 1), 0, NULL);
    const struct step *store = place->is_exact ? store_seen_by(trail->at, place) : NULL;
    bool is_brought = !store && place->is_in_frame && place->root->storage == STORAGE_PARAMETER &&
                      !find_in_graph(trail->graph, may_set, place);
    if (!is_brought && (!store || !g_hash_table_add(trail->visited, (void *)store) ||
                        !place_is_part_of(place, store->place)))
        return (struct origin){0};
    for (; is_brought ? place->parent != NULL : place != store->place; place = place->parent) {
        if (place->kind != PLACE_MEMBER)
            return (struct origin){0};
        g_ptr_array_add(trail->members, (void *)place->name);
    }
    if (is_brought)
        return (struct origin){.parameter = place};
    trail->at = store;
    return origin_of_value(trail, store->value);
}

static const struct step *sole_return(const struct graph *graph)
{
    const struct step *found = NULL;
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->kind == STEP_RETURN && found)
            return NULL;
        found = step->kind == STEP_RETURN ? step : found;
    }
    return found;
}

static struct origin origin_in_callee(struct trail *trail, const struct step *call)
{
    struct function *callee = call->callee;
    struct graph *graph = has_readable_body(callee) ? graph_of(call->graph->program, callee) : NULL;
    struct trail inner = {graph, graph ? sole_return(graph) : NULL, trail->members, trail->visited};
    if (!inner.at || !g_hash_table_add(trail->visited, callee))
        return (struct origin){0};
    struct origin origin = origin_of_value(&inner, inner.at->value);
    for (uint32_t i = 0; origin.parameter && i < MIN(callee->parameter_count, call->argument_count); i++) {
        if (callee->parameters[i] == origin.parameter->root)
            return origin_of_value(trail, call->arguments[i]);
    }
    return (struct origin){place_in_caller(call, path_of_place(graph, origin.task), NO_ARGUMENT), call, NULL};
}

/* AsyncTask::new gives what it is given. */
static const struct value *unwrapped(const struct value *value)
{
    bool is_wrapped = value && value->kind == VALUE_RESULT && step_has_model(value->step, EFFECT_TERM) &&
                      value->step->argument_count == 1;
    return is_wrapped ? value->step->arguments[0] : value;
}

static struct origin origin_of_value(struct trail *trail, const struct value *value)
{
    value = unwrapped(value);
    if (value && value->kind == VALUE_LOAD && value->step) {
        trail->at = value->step;
        return origin_of_place(trail, value->place);
    }
    if (!value || value->kind != VALUE_RESULT)
        return (struct origin){0};
    const struct effect *making = find_effect(value->step, TOPIC_FUTURE, EFFECT_SPAWN | EFFECT_AWAITS);
    if (making && value->step->model && trail->members->len == 0)
        return (struct origin){making->place, value->step, NULL};
    return origin_in_callee(trail, value->step);
}

/* The origin of the handle that lies in `whole`, a place of the step's function, as `handle` does in `self`.
 */
static struct origin origin_within(const struct step *at, const struct place *whole,
                                   const struct place *handle, const struct place *self)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    for (; handle != self; handle = handle->parent) {
        if (handle->kind != PLACE_MEMBER)
            return (struct origin){0};
        g_ptr_array_add(members, (void *)handle->name);
    }
    struct origin origin = origin_of_place(&(struct trail){at->graph, at, members, visited}, whole);
    return origin.task && origin.task->is_exact ? origin : (struct origin){0};
}

static struct origin origin_at(const struct step *at, const struct place *handle)
{
    return origin_within(at, handle, handle, handle);
}

const struct coroutine *coroutine_in(const struct step *at, const struct place *task)
{
    struct program *program = at->graph->program;
    const struct coroutine *coroutine = coroutine_of_future(program, task->type);
    const struct step *store = coroutine ? NULL : store_seen_by(at, task);
    const struct value *future = store && store->place == task ? unwrapped(store->value) : NULL;
    coroutine = future ? coroutine_of_future(program, future->type) : coroutine;
    return coroutine && coroutine->graph ? coroutine : NULL;
}

static bool may_abort(const struct step *step, const struct place *task)
{
    if (!step_has_model(step, EFFECT_CANCEL) &&
        !(step_has_model(step, EFFECT_JOIN) && step->is_statement && step->argument_count == 1 &&
          step->arguments[0]->type->target && !step->arguments[0]->type->target->name))
        return false;
    const struct place *handle = argument_target(step, 0);
    const struct place *aborted = handle ? origin_at(step, handle).task : NULL;
    return !aborted || may_be_same_object(aborted, task);
}

static bool may_be_aborted(struct program *program, const struct place *task)
{
    return !is_private_to_unit(program, task) || find_in_unit(program, may_abort, task);
}

static bool may_store_to(const struct step *step, const struct place *place)
{
    return step->kind == STEP_STORE && step->place && may_be_same_object(step->place, place);
}

static struct origin origin_of_global(const struct step *at, const struct place *handle)
{
    struct graph *graph = at->graph;
    g_autoptr(GPtrArray) stores = find_all_in_unit(graph->program, may_store_to, handle);
    const struct step *store = stores->len == 1 ? stores->pdata[0] : NULL;
    return handle->root->file && store && store->graph == graph ? origin_at(at, store->place)
                                                                : (struct origin){0};
}

/* Where the handle comes from that `task` waits for at `wait`, if the function of `at` has set it up. */
static struct origin origin_for(const struct step *at, const struct place *task,
                                const struct coroutine *coroutine, const struct step *wait)
{
    const struct place *handle = wait->place;
    if (!handle || !waits_for_handle(find_effect(wait, TOPIC_FUTURE, EFFECT_POLL)) ||
        find_in_graph(wait->graph, may_set, handle) || !cannot_finish_without(wait, NULL))
        return (struct origin){0};
    if (place_is_part_of(handle, state_holder(coroutine)))
        return origin_within(at, task, handle, state_holder(coroutine));
    return handle->indirections == 0 ? origin_of_global(at, handle) : (struct origin){0};
}

static const struct step *wait_leading_to(const struct step *at, const struct place *task,
                                          const struct place *goal, GHashTable *seen)
{
    const struct coroutine *coroutine =
        task && g_hash_table_add(seen, (void *)task) ? coroutine_in(at, task) : NULL;
    if (!coroutine || may_be_aborted(at->graph->program, task))
        return NULL;
    FOR_EACH(const struct step *, wait, coroutine->graph->steps) {
        const struct place *next =
            wait->kind == STEP_POLL ? origin_for(at, task, coroutine, wait).task : NULL;
        const struct step *closing = next && next == goal ? wait : wait_leading_to(at, next, goal, seen);
        if (closing)
            return closing;
    }
    return NULL;
}

static enum deadlock_kind judge_origin(struct origin origin)
{
    struct program *program = origin.task ? origin.maker->graph->program : NULL;
    if (!program || may_be_aborted(program, origin.task))
        return NO_DEADLOCK;
    if (is_never_spawned(program, origin.task))
        return JOINS_UNSPAWNED;
    const struct coroutine *coroutine = coroutine_in(origin.maker, origin.task);
    return coroutine && !can_finish(coroutine) ? JOINS_ENDLESS : NO_DEADLOCK;
}

static struct deadlock judge_instance(const struct coroutine *coroutine, const struct step *wait,
                                      const struct step *start)
{
    const struct effect *starting = find_effect(start, TOPIC_FUTURE, EFFECT_SPAWN | EFFECT_RUN);
    const struct place *task = starting ? starting->place : NULL;
    if (!task || !task->is_exact || coroutine_in(start, task) != coroutine)
        return (struct deadlock){0};
    struct origin joined = origin_for(start, task, coroutine, wait);
    if (!joined.task || may_be_aborted(start->graph->program, task))
        return (struct deadlock){0};
    if (joined.task == task)
        return (struct deadlock){JOINS_ITSELF, NULL};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const struct step *closing = wait_leading_to(start, joined.task, task, seen);
    return (struct deadlock){closing ? JOINS_IN_CYCLE : judge_origin(joined), closing};
}

bool is_handle(const struct program *program, const struct type *type)
{
    return program->unit->language == LANGUAGE_SAFEC && type_has_model(program, type, EFFECT_AWAITS);
}

bool waits_for_handle(const struct effect *handling)
{
    return handling && handling->place &&
           (handling->step->kind == STEP_POLL || (handling->kinds & EFFECT_RUN)) &&
           is_handle(handling->step->graph->program, handling->place->type);
}

struct deadlock find_deadlock_of_handle(const struct effect *wait)
{
    struct graph *graph = wait->step->graph;
    struct origin own = origin_at(wait->step, wait->place);
    const struct coroutine *coroutine = first_coroutine_of(graph->program, graph->function);
    struct deadlock deadlock = {judge_origin(own), NULL};
    if (own.task || !coroutine || !future_name(coroutine) || wait->step->kind != STEP_POLL)
        return deadlock;
    g_autoptr(GPtrArray) starts = find_all_in_unit(graph->program, starts_task, NULL);
    for (guint i = 0; !deadlock.kind && i < starts->len; i++)
        deadlock = judge_instance(coroutine, wait->step, starts->pdata[i]);
    return deadlock;
}
