#include "analysis/async_locks.h"

#include "analysis/cancellation.h"
#include "analysis/futures.h"
#include "base/each.h"
#include "shapes/future_types.h"

static bool counts(const struct step *step, enum operation direction)
{
    return step->kind == STEP_STORE && step->is_update && step->value->operation == direction &&
           step->place && !step->place->is_in_frame;
}

/* A semaphore's macro waits on a count, and then takes one from it. One that also adds to it reads a buffer.
 */
static bool takes_permit(const struct step *step)
{
    int64_t amount = 0;
    if (!step->wait || step->wait->is_by_hand || !step->is_statement || !counts(step, OPERATION_SUBTRACT) ||
        !is_constant(step->value->operands[1], &amount) || amount != 1)
        return false;
    bool is_tested = false;
    const GPtrArray *steps = steps_of_root(step->graph, step->place->root);
    FOR_EACH(const struct step *, other, steps) {
        if (other == step || other->wait != step->wait || other->place != step->place)
            continue;
        if (other->kind == STEP_STORE)
            return false;
        is_tested |= other->user && other->user->kind == STEP_BRANCH;
    }
    return is_tested;
}

const struct effect *acquisition_at(const struct step *step)
{
    if (step->kind == STEP_CALL)
        return find_effect(step, TOPIC_LOCK, EFFECT_ACQUIRE);
    if (!takes_permit(step))
        return NULL;
    struct clause *clause = ARENA_NEW(step->graph->arena, struct clause);
    struct effect *effect = ARENA_NEW(step->graph->arena, struct effect);
    *clause = clause_of(EFFECT_ACQUIRE | EFFECT_SEMAPHORE, NULL);
    *effect = (struct effect){.kinds = clause->kinds, .step = step, .place = step->place, .clause = clause};
    return effect;
}

/* `lock` may be a place of another function. */
static bool releases(const struct step *step, const struct place *lock)
{
    if (counts(step, OPERATION_ADD) && !step->wait)
        return lock->type->kind == TYPE_SCALAR && g_strcmp0(step->place->name, lock->name) == 0 &&
               may_be_same_object(step->place, lock);
    const GPtrArray *effects = effects_of(step, TOPIC_LOCK);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & EFFECT_UNLOCK) && (!effect->place || may_be_same_object(effect->place, lock)))
            return true;
    }
    return false;
}

/* Code out of sight that is given the lock may release it. */
static bool may_release(const struct step *step, const struct place *lock)
{
    if (releases(step, lock))
        return true;
    if (lock->type->kind == TYPE_SCALAR)
        return (step->kind == STEP_STORE && step->place == lock && !counts(step, OPERATION_SUBTRACT)) ||
               (call_effects_on(step, lock) & EFFECTS_THAT_REPLACE);
    for (uint32_t i = 0; !step->model && (step->is_statement || !step->is_method) && i < step->argument_count;
         i++) {
        if (place_depends_on(lock, argument_target(step, i)) &&
            !callee_summary(step, (struct question){.topic = TOPIC_LOCK}))
            return true;
    }
    return false;
}

static bool acquires(const struct step *step, const struct place *lock)
{
    const struct effect *effect = acquisition_at(step);
    return effect && (!effect->place || may_be_same_object(effect->place, lock));
}

/* A coroutine that gives back what it has not taken, or a function that nothing here calls, takes it over. */
static bool is_handed_over(const struct coroutine *holder, const struct place *lock)
{
    struct program *program = holder->graph->program;
    FOR_EACH(struct function *, function, program->unit->functions) {
        if (function->is_library || !has_readable_body(function))
            continue;
        const struct coroutine *owner = coroutine_dropped_by(program, function);
        const struct graph *graph = flow_of(program, function);
        if (find_in_graph(graph, releases, lock) &&
            !find_in_graph(owner ? owner->graph : graph, acquires, lock) &&
            (first_coroutine_of(program, function) || !is_called_in_unit(program, function)))
            return true;
    }
    return false;
}

/* The await of the future that the start made has just finished. */
static bool is_granted(const struct tracked *tracked, const struct path *path)
{
    const struct step *poll = path->previous->previous ? path->previous->previous->step : NULL;
    return poll && poll->kind == STEP_POLL && poll->place && poll->place == place_of_result(tracked->start) &&
           !path->step->point;
}

static bool is_released(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    bool names_another = step->kind == STEP_STORE && step->place && step->place != tracked->object &&
                         place_depends_on(tracked->object, step->place);
    return names_another || (step != tracked->start && may_release(step, tracked->object));
}

static const struct place *flag_tested_at(const struct step *step)
{
    if (step->kind != STEP_BRANCH)
        return NULL;
    const struct condition *repeated = g_hash_table_lookup(step->graph->conditions, step->value);
    return repeated ? &repeated->truth : place_tested_at(step);
}

/* Whether the function sets it, or has tested it on its way to the acquisition. */
static bool may_stand_for_lock(const struct place *flag, const struct step *start)
{
    FOR_EACH(const struct step *, step, start->graph->steps) {
        if (step->kind == STEP_STORE
                ? step->place == flag && is_constant(step->value, NULL)
                : step->index < start->index && !step->wait && flag_tested_at(step) == flag)
            return true;
    }
    return false;
}

/* A path forgets at each suspension what it knew of a flag, which may say whether the lock was taken. */
static bool is_asked_whether_held(const struct tracked *tracked, const struct path *path)
{
    const struct place *flag = path->step->wait ? NULL : flag_tested_at(path->step);
    return flag && !flag->is_in_frame && !range_is_exact(facts_range(&path->facts, flag)) &&
           may_stand_for_lock(flag, tracked->start);
}

static bool is_leaving(const struct tracked *tracked G_GNUC_UNUSED, const struct path *path)
{
    return path->via->kind == EDGE_LEAVE;
}

static bool is_finishing(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    if (step->kind != STEP_RETURN || step->point || is_suspension_by_hand(step))
        return false;
    g_autoptr(GPtrArray) way_out = steps_on_way_out(step);
    FOR_EACH(const struct step *, deferred, way_out) {
        if (may_release(deferred, tracked->object))
            return false;
    }
    return true;
}

static bool is_mutex_taken_again(const struct tracked *tracked, const struct path *path)
{
    return path->step == tracked->start && !(tracked->cause->kinds & EFFECT_SEMAPHORE) &&
           range_is_any(tracked->cause->clause->result);
}

enum { ASKED, HELD };

static const struct transition given_back[] = {
    {ANY_STATE, is_leaving, STOP},       {ASKED, is_granted, HELD},    {HELD, is_mutex_taken_again, FAULT},
    {ANY_STATE, is_back_at_start, STOP}, {HELD, is_released, STOP},    {HELD, is_asked_whether_held, STOP},
    {HELD, is_finishing, FAULT},         {HELD, is_suspended, REPORT}, {0},
};

static bool is_left_to_drop(const struct coroutine *coroutine, const struct place *lock,
                            const struct step *step)
{
    struct program *program = coroutine->graph->program;
    const char *name = future_name(coroutine);
    struct function *drop = find_method(program, name, "drop");
    bool is_suspension = step->kind == STEP_SUSPEND;
    /* Other libraries have no way to drop a coroutine. */
    if (!drop || drop->is_damaged || drop->parameter_count == 0)
        return is_suspension && (drop || !name || !unit_record(program->unit, name) ||
                                 is_drop_out_of_sight(program, coroutine));
    if (step->kind == STEP_CALL || (is_suspension && !step->point->has_number))
        return is_suspension;
    return may_drop_do((struct drop_run){program, drop, coroutine->state, lock},
                       is_suspension ? step->point->number : STATE_DONE, may_release);
}

/* A semaphore that the coroutine only takes is a signal. Only SafeC's units show all who may unlock a mutex.
 */
static bool is_meant_to_be_released(const struct coroutine *coroutine, const struct effect *acquisition)
{
    struct program *program = coroutine->graph->program;
    struct function *drop = find_method(program, future_name(coroutine), "drop");
    return find_in_graph(coroutine->graph, releases, acquisition->place) ||
           (has_readable_body(drop) &&
            find_in_graph(graph_of(program, drop), releases, acquisition->place)) ||
           (!(acquisition->kinds & EFFECT_SEMAPHORE) && program->unit->language == LANGUAGE_SAFEC);
}

GArray *find_lock_leaks(const struct coroutine *coroutine, const struct effect *acquisition)
{
    const struct step *start = acquisition->step;
    const struct place *lock = acquisition->place;
    if (!lock || !lock->is_exact || !is_meant_to_be_released(coroutine, acquisition))
        return g_array_new(FALSE, FALSE, sizeof(struct fault));
    bool is_immediate = start->kind != STEP_CALL || !range_is_any(acquisition->clause->result);
    GArray *leaks = run_protocol(given_back, (struct tracked){start, lock, acquisition},
                                 is_immediate ? HELD : ASKED, NULL);
    for (guint i = leaks->len; i-- > 0;) {
        if (is_left_to_drop(coroutine, lock, g_array_index(leaks, struct fault, i).step))
            g_array_remove_index(leaks, i);
    }
    if (leaks->len > 0 && is_handed_over(coroutine, lock))
        g_array_set_size(leaks, 0);
    return leaks;
}
