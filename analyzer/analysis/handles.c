/* Follows one of SafeC's JoinHandles back to the task that it was made for. */
#include "analysis/futures.h"
#include "analysis/tasks.h"
#include "base/each.h"
#include "shapes/future_types.h"

/* A task and the future in it count as one. `members` leads from a place or a value to a handle within it. */
struct trail {
    struct graph *graph;
    const struct step *at;
    GPtrArray *members;  /* places whose last selectors count, the outermost last */
    GHashTable *visited; /* the stores and callees that it has gone through */
};

/* What was found at the end of a trail. */
struct origin {
    const struct place *task;      /* if a call made the handle */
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

/*
 * The one step that sets the place for `at`, or NULL. A task may be filled in after a handle of it has been
 * made, and a loop that fills an array is taken to run.
 */
static const struct step *store_seen_by(const struct step *at, const struct place *place)
{
    const struct step *only = NULL;
    guint count = 0;
    FOR_EACH(const struct step *, step, at->graph->steps) {
        if (step->is_reachable && may_set(step, place) && count++ == 0)
            only = step;
    }
    if (count == 1 &&
        (place->is_in_frame || place->indirections == 0 || (only->place && !only->place->is_exact)))
        return only;
    g_autoptr(GPtrArray) stores = place->is_exact ? find_last_before(at, may_set, place) : NULL;
    return stores && stores->len == 1 ? stores->pdata[0] : NULL;
}

/* False if the way from `whole` to its part leads through a pointer. */
static bool add_members(GPtrArray *members, const struct place *part, uint32_t depth_of_whole)
{
    for (; part->depth > depth_of_whole && part->kind != PLACE_TARGET; part = part->parent)
        g_ptr_array_add(members, (void *)part);
    return part->depth == depth_of_whole;
}

static struct origin origin_of_place(struct trail *trail, const struct place *place)
{
    while (trail->members->len > 0) {
        const struct place *member = g_ptr_array_steal_index(trail->members, trail->members->len - 1);
        place = place_child(trail->graph->places, place, member->kind, member->name, member->offset,
                            member->type);
    }
    if (place->is_in_frame && place->root->storage == STORAGE_PARAMETER &&
        !find_in_graph(trail->graph, may_set, place))
        return (struct origin){.parameter = add_members(trail->members, place, 0) ? place : NULL};
    const struct step *store = trail->at = store_seen_by(trail->at, place);
    bool is_traced = store && g_hash_table_add(trail->visited, (void *)store) &&
                     place_depends_on(place, store->place) &&
                     add_members(trail->members, place, store->place->depth);
    return is_traced ? origin_of_value(trail, store->value) : (struct origin){0};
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
    return (struct origin){place_in_caller(call, path_of_place(graph, origin.task), NO_ARGUMENT), NULL};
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
        return (struct origin){making->place, NULL};
    return origin_in_callee(trail, value->step);
}

/* The task of the handle that lies in `whole` as `part` does in what is at that depth. `part` may be NULL. */
static const struct place *task_within(const struct value *whole, const struct place *part, uint32_t depth)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    if (!whole->step || (part && !add_members(members, part, depth)))
        return NULL;
    return origin_of_value(&(struct trail){whole->step->graph, whole->step, members, visited}, whole).task;
}

/* What the place holds when the step comes. */
static const struct value *content_at(const struct step *at, const struct place *place)
{
    struct value *content = ARENA_NEW(at->graph->arena, struct value);
    *content = (struct value){.kind = VALUE_LOAD, .type = place->type, .place = place, .step = at};
    return content;
}

const struct place *task_of_handle(const struct value *handle)
{
    return task_within(handle, NULL, 0);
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

bool may_abort(const struct step *step, const struct place *task)
{
    if (!step_has_model(step, EFFECT_CANCEL) &&
        !(step_has_model(step, EFFECT_JOIN) && step->is_statement && step->argument_count == 1 &&
          step->arguments[0]->type->target && !step->arguments[0]->type->target->name))
        return false;
    const struct place *handle = argument_target(step, 0);
    const struct place *aborted = handle ? task_of_handle(content_at(step, handle)) : NULL;
    return !aborted || may_be_same_object(aborted, task);
}

static bool may_store_to(const struct step *step, const struct place *place)
{
    return step->kind == STEP_STORE && step->place && may_be_same_object(step->place, place);
}

/* As `task.fut.handle = ...`, which reaches into the future that the task wraps. `place` is the future's own.
 */
static const struct step *store_into_wrapped(const struct place *task, struct graph *graph,
                                             const struct place *place)
{
    const struct step *last = NULL;
    const GPtrArray *steps = steps_of_root(graph, task->root);
    FOR_EACH(const struct step *, step, steps) {
        const struct place *future = step->kind == STEP_STORE ? step->place : NULL;
        while (future && future->parent != task)
            future = future->parent;
        if (future && step->place == place_rebase(graph->places, place, future))
            last = step;
        else if (step->kind == STEP_STORE && place_is_part_of(task, step->place))
            last = NULL;
    }
    return last;
}

const struct place *task_of_given_handle(const struct step *at, const struct place *task,
                                         const struct coroutine *coroutine, const struct value *handle)
{
    const struct place *place = handle->place;
    if (!place || find_in_graph(coroutine->graph, may_set, place))
        return NULL;
    if (place_is_part_of(place, state_holder(coroutine))) {
        const struct step *late = store_into_wrapped(task, at->graph, place);
        return late && late->value ? task_of_handle(late->value)
                                   : task_within(content_at(at, task), place, state_holder(coroutine)->depth);
    }
    if (place->indirections > 0 || !place->root->file)
        return NULL;
    g_autoptr(GPtrArray) stores = find_all_in_unit(at->graph->program, may_store_to, place);
    const struct step *store = stores->len == 1 ? stores->pdata[0] : NULL;
    return store && store->graph == at->graph ? task_of_handle(content_at(at, store->place)) : NULL;
}

bool is_handle(const struct program *program, const struct type *type)
{
    return program->unit->language == LANGUAGE_SAFEC && type_has_model(program, type, EFFECT_AWAITS);
}

/* The index past a slice's last element, as far as it is sure to reach. */
static int64_t end_of_slice(const struct step *at, const struct value *slice, int64_t first)
{
    int64_t end = first + 1;
    const struct value *bound = slice->count > 2 ? slice->operands[2] : NULL;
    if (is_constant(bound, &end) || bound)
        return end;
    FOR_EACH(const struct step *, step, at->graph->steps) {
        if (is_store_to(step, slice->target) && step->place->is_exact &&
            step->place->depth == slice->target->depth)
            end = MAX(end, (step->place->offset / stride_of(step->place->type)) + 1);
    }
    return end;
}

static void add_handles(const struct step *at, const struct value *future, GPtrArray *handles)
{
    int64_t first = 0;
    if (is_handle(at->graph->program, future->type)) {
        g_ptr_array_add(handles, (void *)future);
    } else if (future->kind == VALUE_AGGREGATE && future->target) {
        const struct place *base = future->operands[0]->target;
        bool is_known = future->count < 2 || !future->operands[1] || is_constant(future->operands[1], &first);
        for (int64_t i = first, end = is_known ? end_of_slice(at, future, first) : first; i < end; i++)
            add_handles(at, content_at(at, place_shifted(at->graph->places, base, i * stride_of(base->type))),
                        handles);
    } else if (future->place && future->step &&
               type_has_model(at->graph->program, future->type, EFFECT_FUTURE)) {
        const struct step *store = store_seen_by(future->step, future->place);
        if (store && store->place == future->place && store->value && store->index < future->step->index)
            add_handles(store, store->value, handles);
    }
    const struct step *making = future->kind == VALUE_RESULT ? future->step : NULL;
    for (guint k = 0; making && making->model && k < making->model->clauses->len; k++) {
        const struct clause *clause = making->model->clauses->pdata[k];
        for (uint32_t i = 0; (clause->kinds & EFFECT_WRAPS) && i < making->argument_count; i++) {
            if (path_starts_at(making, clause->object, i))
                add_handles(making, making->arguments[i], handles);
        }
    }
}

GPtrArray *handles_awaited_by(const struct step *wait)
{
    GPtrArray *handles = g_ptr_array_new();
    const struct effect *handling =
        find_effect(wait, TOPIC_FUTURE, wait->kind == STEP_POLL ? EFFECT_POLL : EFFECT_RUN);
    if (handling && handling->place && wait->graph->program->unit->language == LANGUAGE_SAFEC)
        add_handles(wait, content_at(wait, handling->place), handles);
    return handles;
}
