#include "analysis/wakers.h"

#include "analysis/futures.h"
#include "analysis/writes.h"
#include "base/each.h"
#include "shapes/leaf_futures.h"

struct search {
    const struct place *waker;
    GPtrArray *returns;
};

/* A helper that is given the context may only want its executor or its timers. */
static bool callee_may_use(const struct step *call, uint32_t argument, const struct place *waker)
{
    if (call->kind != STEP_CALL || call->model || argument_target(call, argument) != waker->parent ||
        call_effects_on(call, waker))
        return true;
    const struct coroutine *child =
        has_readable_body(call->callee) ? first_coroutine_of(call->graph->program, call->callee) : NULL;
    if (child && child->mechanism == MECHANISM_ASYNC)
        return true;
    const GPtrArray *escapes = argument_effects(call, TOPIC_ESCAPE, argument);
    FOR_EACH(const struct effect *, escape, escapes) {
        if (escape->kinds & (EFFECT_KEEP | EFFECT_LINK))
            return true;
    }
    return false;
}

static bool points_to(const struct value *value, const struct place *waker)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    add_targets(value, targets);
    FOR_EACH(const struct place *, target, targets) {
        if (places_overlap(target, waker) || place_depends_on(waker, target))
            return true;
    }
    return false;
}

/* It wakes the task, copies the waker, or hands the waker or the whole context on. */
static bool uses_waker(const struct step *step, const struct place *waker)
{
    if (step->kind == STEP_LOAD)
        return places_overlap(step->place, waker);
    if (step->kind == STEP_STORE && !(step->place && is_alias(step->graph->places, step->place->root)) &&
        points_to(step->value, waker))
        return true;
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (points_to(step->arguments[i], waker) && callee_may_use(step, i, waker))
            return true;
    }
    /* An absent macro may name the context by itself. */
    return step->kind == STEP_OPAQUE || may_run_closure(step) ||
           (step->is_absent && step->is_statement && !step->model);
}

/* A wake is used up by the next poll, while a copy lasts. */
static bool may_keep_waker(const struct step *step, const struct place *waker)
{
    return uses_waker(step, waker) && !step_has_model(step, EFFECT_WAKE) &&
           !(step->kind == STEP_LOAD && step->user && step_has_model(step->user, EFFECT_WAKE));
}

static bool changes_test(const struct step *step, const struct step *branch)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    add_loads(branch->value, places);
    FOR_EACH(const struct value *, load, places)
        places->pdata[load_at] = (void *)load->place;
    for (uint32_t i = 0; branch->value && branch->value->step && i < branch->value->step->argument_count; i++)
        g_ptr_array_add(places, (void *)argument_target(branch->value->step, i));
    FOR_EACH(const struct place *, place, places) {
        if (place && !place->is_in_frame && may_change(step, place))
            return true;
    }
    return false;
}

static bool ends_poll(const struct step *step, const struct place *object G_GNUC_UNUSED)
{
    return step->kind == STEP_RETURN;
}

static bool follows_in_poll(const struct step *first, const struct step *second)
{
    return has_route(first, (struct route){.goal = second, .bars = ends_poll});
}

/* As in `if (!self->is_registered) {...}`: the edge passes by code that keeps the waker and notes that it
 * has. */
static bool was_kept_by_earlier_poll(const struct edge *edge, const struct place *waker)
{
    if (edge->from->kind != STEP_BRANCH)
        return false;
    g_autoptr(GPtrArray) any_way = steps_on_way_out(edge->from);
    g_autoptr(GPtrArray) this_way = steps_on_way_out(edge->to);
    g_autoptr(GPtrArray) keepings = g_ptr_array_new();
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    FOR_EACH(const struct step *, step, any_way) {
        if (g_ptr_array_find(this_way, step, NULL))
            continue;
        if (may_keep_waker(step, waker))
            g_ptr_array_add(keepings, (void *)step);
        if (changes_test(step, edge->from))
            g_ptr_array_add(notes, (void *)step);
    }
    FOR_EACH(const struct step *, keeping, keepings) {
        FOR_EACH(const struct step *, note, notes) {
            if (note == keeping || follows_in_poll(keeping, note) || follows_in_poll(note, keeping))
                return true;
        }
    }
    return false;
}

static bool relies_on_earlier_poll(const struct path *path, const struct place *waker)
{
    for (; path->via; path = path->previous) {
        if (was_kept_by_earlier_poll(path->via, waker))
            return true;
    }
    return false;
}

/* A loop that gives the waker to each child, or to each list, is taken to have had one to give it to. */
static bool ends_loop_with_waker(const struct step *end, const struct place *waker)
{
    FOR_EACH(const struct step *, step, end->graph->steps) {
        for (const struct loop *loop = end->kind == STEP_NOTHING ? step->loop : NULL; loop;
             loop = loop->outer) {
            if (loop->end == end && uses_waker(step, waker))
                return true;
        }
    }
    return false;
}

static void add_return(const struct search *search, const struct step *step)
{
    if (!g_ptr_array_find(search->returns, step, NULL))
        g_ptr_array_add(search->returns, (void *)step);
}

struct finished_child {
    const struct search *search;
    struct tracked poll;
};

/* A child that is ready has kept no waker. A further test may ask about children that are not. */
static enum verdict find_pending_after_ready(struct path *path, void *data)
{
    const struct finished_child *child = data;
    const struct step *step = path->step;
    bool is_ready = path->mark || is_found_ready(&child->poll, path);
    if (uses_waker(step, child->search->waker) || step->is_async_macro ||
        (path->via->from->kind == STEP_BRANCH && (path->mark || !is_ready)))
        return END_PATH;
    path->mark = is_ready;
    if (is_ready && gives_pending(path))
        add_return(child->search, step);
    return step->kind == STEP_RETURN ? END_PATH : WALK_ON;
}

static enum verdict find_unwoken(struct path *path, void *data)
{
    const struct search *search = data;
    const struct step *step = path->step;
    /* After ASYNC_BEGIN any such return is a fault of another kind. */
    if (step->is_async_macro || ends_loop_with_waker(step, search->waker))
        return END_PATH;
    if (uses_waker(step, search->waker)) {
        if (find_effect(step, TOPIC_FUTURE, EFFECT_POLL) && !relies_on_earlier_poll(path, search->waker))
            walk_after(step, (struct walk){.visit = find_pending_after_ready,
                                           .data = &(struct finished_child){search, {.start = step}}});
        return END_PATH;
    }
    if (step->kind != STEP_RETURN)
        return keep_choices_apart(path);
    if (!gives_pending(path) || relies_on_earlier_poll(path, search->waker))
        return END_PATH;
    if (confirm(path) == WALK_AGAIN)
        return WALK_AGAIN;
    add_return(search, step);
    return END_PATH;
}

static enum verdict find_other_result(struct path *path, void *data G_GNUC_UNUSED)
{
    if (path->step->kind != STEP_RETURN)
        return keep_choices_apart(path);
    return gives_pending(path) ? END_PATH : END_WALK;
}

GPtrArray *find_unwoken_returns(const struct coroutine *coroutine)
{
    const struct graph *graph = coroutine->graph;
    const struct variable *context = context_parameter(coroutine->function);
    struct search search = {.returns = g_ptr_array_new()};
    /* A future that is never ready needs no wake. */
    if (!context || (coroutine->mechanism != MECHANISM_LEAF && coroutine->mechanism != MECHANISM_ASYNC) ||
        !walk_after(graph->entry, (struct walk){.visit = find_other_result}))
        return search.returns;
    search.waker =
        place_child(graph->places, place_target(graph->places, place_of_variable(graph->places, context), 0),
                    PLACE_MEMBER, "waker", 0, NULL);
    walk_after(graph->entry, (struct walk){.visit = find_unwoken, .data = &search});
    return search.returns;
}
