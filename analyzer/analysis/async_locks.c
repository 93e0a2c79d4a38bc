#include "analysis/async_locks.h"

#include "analysis/cancellation.h"
#include "analysis/futures.h"
#include "analysis/uses.h"
#include "analysis/waits.h"
#include "base/each.h"
#include "shapes/future_types.h"

/* A coroutine that gives back what it has not taken, or a function that nothing here calls, takes it over. */
static bool is_handed_over(const struct coroutine *holder, const struct effect *acquisition)
{
    const struct place *lock = acquisition->place;
    struct program *program = holder->graph->program;
    FOR_EACH(struct function *, function, program->unit->functions) {
        if (function->is_library || !has_readable_body(function))
            continue;
        const struct coroutine *owner = coroutine_dropped_by(program, function);
        const struct graph *graph = flow_of(program, function);
        if (find_in_graph(graph, release_of(acquisition), lock) &&
            !find_in_graph(owner ? owner->graph : graph, acquires_lock, lock) &&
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
    return names_another || (step != tracked->start && may_release_lock(step, tracked->object));
}

static const struct place *flag_tested_at(const struct step *step)
{
    if (step->kind != STEP_BRANCH)
        return NULL;
    const struct condition *repeated = g_hash_table_lookup(step->graph->conditions, step->value);
    return repeated ? &repeated->truth : place_tested_at(step);
}

static bool sets_to_constant(const struct step *step, const struct place *flag)
{
    return step->kind == STEP_STORE && step->place == flag && is_constant(step->value, NULL);
}

/* The innermost loop around the acquisition that is not its macro's own, or NULL. */
static const struct loop *loop_of(const struct step *start)
{
    struct wait_test wait;
    const struct loop *loop = start->loop;
    while (loop && start->wait && loop->head->wait == start->wait)
        loop = loop->outer;
    return loop && start->user && find_wait(start->user, &wait) && wait.loop == loop ? loop->outer : loop;
}

/* Whether the path has set it, or the function sets or tests it on its way to the acquisition in the same
 * lap. */
static bool may_stand_for_lock(const struct place *flag, const struct step *start, const struct path *path)
{
    for (; path; path = path->previous) {
        if (sets_to_constant(path->step, flag))
            return true;
    }
    const struct loop *loop = loop_of(start);
    for (guint i = 0; i < start->index; i++) {
        const struct step *step = start->graph->steps->pdata[i];
        bool is_loops_own_test = loop && node_is_within(step->node, node_child(loop->head->node, 0));
        if ((!loop || is_in_loop(step, loop)) &&
            (sets_to_constant(step, flag) ||
             (!step->wait && !is_loops_own_test && flag_tested_at(step) == flag)))
            return true;
    }
    return false;
}

/* A path forgets at each suspension what it knew of a flag, which may say whether the lock was taken. */
static bool is_asked_whether_held(const struct tracked *tracked, const struct path *path)
{
    const struct place *flag = path->step->wait ? NULL : flag_tested_at(path->step);
    return flag && (!flag->is_in_frame || (flag->root && flag->root->storage == STORAGE_PARAMETER)) &&
           !range_is_exact(facts_range(&path->facts, flag)) && may_stand_for_lock(flag, tracked->start, path);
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
        if (may_release_lock(deferred, tracked->object))
            return false;
    }
    return true;
}

static bool is_released_later_in_lap(const struct tracked *tracked, const struct step *jump)
{
    const struct loop *loop = loop_of(tracked->start);
    FOR_EACH(const struct step *, step, jump->graph->steps) {
        if (loop && step->index > jump->index && step->is_reachable && is_in_loop(step, loop) &&
            release_of(tracked->cause)(step, tracked->object))
            return true;
    }
    return false;
}

/* A lap that runs to its end with a permit may collect several, or pass it on. One that is cut short does
 * not. */
static bool is_taken_again(const struct tracked *tracked, const struct path *path)
{
    const struct step *start = tracked->start;
    if (path->step != start || !(tracked->cause->kinds & EFFECT_SEMAPHORE))
        return path->step == start && (range_is_any(tracked->cause->clause->result) || start->user);
    for (; path; path = path->previous) {
        const struct step *step = path->step;
        if (step->kind == STEP_JUMP && !step->is_from_macro && is_released_later_in_lap(tracked, step))
            return true;
    }
    return false;
}

enum { ASKED, HELD };

static const struct transition given_back[] = {
    {ANY_STATE, is_leaving, STOP},       {ASKED, is_granted, HELD},    {HELD, is_taken_again, FAULT},
    {ANY_STATE, is_back_at_start, STOP}, {HELD, is_released, STOP},    {HELD, is_asked_whether_held, STOP},
    {HELD, is_finishing, FAULT},         {HELD, is_suspended, REPORT}, {0},
};

static bool is_left_to_drop(const struct coroutine *coroutine, const struct place *lock,
                            const struct step *step)
{
    struct program *program = coroutine->graph->program;
    struct function *drop = NULL;
    bool is_suspension = step->kind == STEP_SUSPEND;
    /* Other libraries have no way to drop a coroutine. */
    bool is_in_sight = find_drop_of(coroutine, &drop);
    if (!is_in_sight || !drop)
        return is_suspension && !is_in_sight;
    if (step->kind == STEP_CALL || (is_suspension && !step->point->has_number))
        return is_suspension;
    return may_drop_do((struct drop_run){program, drop, coroutine->state, lock},
                       is_suspension ? step->point->number : STATE_DONE, may_release_lock);
}

/* Whether other code gives it back, and all that does has taken it before. */
static bool is_mutex_elsewhere(const struct coroutine *coroutine, const struct place *lock)
{
    g_autoptr(GPtrArray) uses = lock->indirections == 0 && lock->root->storage == STORAGE_GLOBAL
                                    ? uses_of_variable(coroutine->graph->program, NULL, lock->root)
                                    : NULL;
    bool is_given_back = false;
    g_autoptr(GHashTable) judged = g_hash_table_new(NULL, NULL);
    for (guint i = 0; uses && i < uses->len; i++) {
        const struct use *use = uses->pdata[i];
        if (!use->function || !g_hash_table_add(judged, use->function))
            continue;
        const struct graph *graph = flow_of(use->program, use->function);
        if (!graph || !find_in_graph(graph, releases_lock, lock))
            continue;
        if (has_route(graph->entry,
                      (struct route){.arrives = releases_lock, .bars = acquires_lock, .object = lock}))
            return false;
        is_given_back = true;
    }
    return is_given_back;
}

/* A semaphore that the coroutine only takes is a signal. Only SafeC's units show all who may unlock a mutex.
 */
static bool is_meant_to_be_released(const struct coroutine *coroutine, const struct effect *acquisition)
{
    struct program *program = coroutine->graph->program;
    struct function *drop = find_method(program, future_name(coroutine), "drop");
    return find_in_graph(coroutine->graph, release_of(acquisition), acquisition->place) ||
           (has_readable_body(drop) &&
            find_in_graph(graph_of(program, drop), releases_lock, acquisition->place)) ||
           (!(acquisition->kinds & EFFECT_SEMAPHORE) && program->unit->language == LANGUAGE_SAFEC) ||
           (!is_flag_lock(acquisition) && is_mutex_elsewhere(coroutine, acquisition->place));
}

/* A flag that stays set at the coroutine's end says that something has been done. */
static bool marks_completion(const struct effect *acquisition, const GArray *leaks)
{
    const struct step *last = NULL;
    FOR_EACH(const struct step *, step, acquisition->step->graph->steps)
        last = step->kind == STEP_RETURN && !step->point && step->is_reachable ? step : last;
    for (guint i = 0; is_flag_lock(acquisition) && i < leaks->len; i++) {
        if (g_array_index(leaks, struct fault, i).step == last)
            return true;
    }
    return false;
}

GArray *find_lock_leaks(const struct coroutine *coroutine, const struct effect *acquisition)
{
    const struct step *start = acquisition->step;
    const struct place *lock = acquisition->place;
    if (!lock || !lock->is_exact || !is_meant_to_be_released(coroutine, acquisition))
        return g_array_new(FALSE, FALSE, sizeof(struct fault));
    bool is_immediate = start->kind != STEP_CALL || start->result->kind == TYPE_VOID ||
                        !range_is_any(acquisition->clause->result);
    GArray *leaks = run_protocol(given_back, (struct tracked){start, lock, acquisition},
                                 is_immediate ? HELD : ASKED, NULL);
    for (guint i = leaks->len; i-- > 0;) {
        if (is_left_to_drop(coroutine, lock, g_array_index(leaks, struct fault, i).step))
            g_array_remove_index(leaks, i);
    }
    if (leaks->len > 0 && (marks_completion(acquisition, leaks) || is_handed_over(coroutine, acquisition)))
        g_array_set_size(leaks, 0);
    return leaks;
}
