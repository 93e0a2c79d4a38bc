#include "analysis/lock_givers.h"

#include "analysis/cancellation.h"
#include "analysis/flag_locks.h"
#include "analysis/runners.h"
#include "analysis/sharers.h"
#include "analysis/typestate.h"
#include "base/each.h"
#include "project/path_hints.h"
#include "shapes/future_types.h"

static bool takes_it(const struct graph *graph, const void *lock)
{
    const struct coroutine *owner = coroutine_dropped_by(graph->program, graph->function);
    return find_in_graph(owner ? owner->graph : graph, acquires_lock, lock);
}

static const struct sharer *sharer_in(const struct sharers *sharers, const struct graph *graph)
{
    FOR_EACH(const struct sharer *, sharer, sharers->list) {
        if (sharer->graph == graph)
            return sharer;
    }
    return NULL;
}

/* The callers of a function that is given the lock, or that only calls another, are judged in its place. */
static bool is_only_helper(const struct graph *graph, const struct sharers *sharers, const struct place *lock)
{
    if (first_coroutine_of(graph->program, graph->function))
        return false;
    const struct sharer *sharer = sharer_in(sharers, graph);
    if (sharer && !is_given_variable(sharer, lock))
        return is_run_only_by(graph, takes_it, lock);
    return sharer || is_called_in_unit(graph->program, graph->function);
}

static bool lends_to_stranger(const struct step *step, const struct place *lock)
{
    return !step->model && may_overwrite(step, lock) && (call_effects_on(step, lock) & EFFECT_USE);
}

static GPtrArray *givers_of(const struct coroutine *holder, const struct effect *acquisition,
                            const struct sharers *sharers)
{
    const struct place *lock = acquisition->place;
    struct program *program = holder->graph->program;
    /* Any new value of a count that is only tried, as that of a rate limit, gives permits back. */
    step_test *gives =
        acquisition->step->user && lock->type->kind == TYPE_SCALAR ? clears_lock : release_of(acquisition);
    GPtrArray *givers = g_ptr_array_new();
    FOR_EACH(struct function *, function, program->unit->functions) {
        if (function != holder->function && !function->is_library && has_readable_body(function))
            g_ptr_array_add(givers, flow_of(program, function));
    }
    FOR_EACH(const struct sharer *, sharer, sharers->list) {
        if (sharer->graph->program != program)
            g_ptr_array_add(givers, (void *)sharer->graph);
    }
    for (guint i = givers->len; i-- > 0;) {
        const struct graph *graph = givers->pdata[i];
        const struct sharer *sharer = sharer_in(sharers, graph);
        const struct place *named = sharer && !bits_of(lock) ? sharer->place : lock;
        bool lends = sharer && lock->indirections == 0 && !takes_it(graph, lock) &&
                     !does_only_at_start_up(graph, lends_to_stranger, sharer->place);
        if (!lends && (does_only_at_start_up(graph, gives, named) || is_only_helper(graph, sharers, lock)))
            g_ptr_array_remove_index(givers, i);
    }
    return givers;
}

/* A class in a header has all its methods in sight. */
static bool shows_all_givers(const struct coroutine *coroutine)
{
    const struct function *function = coroutine->function;
    return function->is_method && is_header_path(function->span.source->path);
}

/* The hardware clears a register's bit, and an absent library its own flag. */
static bool is_cleared_out_of_sight(const struct place *lock, const struct sharers *sharers)
{
    const struct place *word = word_of(lock);
    /* What is unseen of a word of many flags may be about any of them. */
    if (sharers->has_unseen_writer && !bits_of(lock))
        return true;
    return (word->type->is_volatile || place_is_in_stand_in(word)) && !sharers->is_defined &&
           (bits_of(lock) || word->indirections == 0);
}

static bool is_released_by_prologue(const struct coroutine *holder, const struct effect *acquisition)
{
    FOR_EACH(const struct step *, step, holder->graph->steps) {
        if (step->leads_to_dispatch && release_of(acquisition)(step, acquisition->place))
            return true;
    }
    return false;
}

enum lock_custom custom_of(const struct coroutine *holder, const struct effect *acquisition)
{
    const struct place *lock = acquisition->place;
    g_auto(Sharers) sharers = sharers_of(holder->graph, word_of(lock));
    bool takes_for_parent =
        summary_of(holder->graph->program, holder->function, (struct question){.topic = TOPIC_ATTEMPT})
            ->kinds &&
        is_run_only_by(holder->graph, takes_it, lock);
    if (takes_for_parent || is_released_by_prologue(holder, acquisition) ||
        (is_flag_lock(acquisition) && is_cleared_out_of_sight(lock, &sharers)))
        return HANDED_OVER;
    g_autoptr(GPtrArray) givers = givers_of(holder, acquisition, &sharers);
    enum lock_custom custom = GIVEN_BY_TAKERS;
    FOR_EACH(const struct graph *, giver, givers) {
        bool may_give_first = has_route(
            giver->entry,
            (struct route){.arrives = release_of(acquisition), .bars = acquires_lock, .object = lock});
        /* A coroutine may remember whether it holds the lock, and drop() knows by the state. */
        bool may_know = first_coroutine_of(giver->program, giver->function) ||
                        coroutine_dropped_by(giver->program, giver->function);
        if (!takes_it(giver, lock) || (may_give_first && !may_know))
            return HANDED_OVER;
        custom = may_give_first ? CUSTOM_UNKNOWN : custom;
    }
    /* A volatile flag behind a pointer may be a register too. */
    if ((sharers.has_unseen_writer && (acquisition->kinds & EFFECT_SEMAPHORE)) ||
        (is_flag_lock(acquisition) && lock->type->is_volatile && !sharers.is_defined))
        return CUSTOM_UNKNOWN;
    if (givers->len > 0)
        return custom;
    bool is_mutex = !(acquisition->kinds & EFFECT_SEMAPHORE);
    return is_mutex && (sharers.is_whole || shows_all_givers(holder)) ? NEVER_GIVEN : CUSTOM_UNKNOWN;
}
