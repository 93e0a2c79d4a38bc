#include "analysis/async_locks.h"

#include "analysis/cancellation.h"
#include "analysis/flag_locks.h"
#include "analysis/futures.h"
#include "analysis/lock_givers.h"
#include "analysis/waits.h"
#include "base/each.h"
#include "shapes/future_types.h"

/* The await of the future that the start made, or of the child that it calls, has just finished. */
static bool is_granted(const struct tracked *tracked, const struct path *path)
{
    struct wait_test wait;
    if (path->via->from->wait == tracked->start->wait && find_wait_for_result(tracked->start, &wait))
        return wait.is_needed && path->via == wait.going_on;
    const struct step *poll = path->previous->previous ? path->previous->previous->step : NULL;
    return poll && poll->kind == STEP_POLL && poll->place && poll->place == place_of_result(tracked->start) &&
           !path->step->point;
}

static bool is_released(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    bool names_another = !bits_of(tracked->object) && step->kind == STEP_STORE && step->place &&
                         step->place != tracked->object && place_depends_on(tracked->object, step->place);
    return names_another || (is_flag_lock(tracked->cause) && finds_flag_clear(path->via, tracked->object)) ||
           (step != tracked->start && (may_release_lock(step, tracked->object) ||
                                       (is_flag_lock(tracked->cause) && clears_lock(step, tracked->object))));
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

/* An address, or a callee's result or report, that comes while the lock is held, is news of something else.
 */
static bool gets_news(const struct tracked *tracked, const struct place *flag)
{
    const struct step *start = tracked->start;
    const GPtrArray *operands = flag->root ? NULL : ((const struct condition *)flag)->operands;
    for (guint i = 0; operands && i < operands->len; i++) {
        if (gets_news(tracked, operands->pdata[i]))
            return true;
    }
    for (guint i = start->index + 1; flag->root && !start->user && i < start->graph->steps->len; i++) {
        const struct step *step = start->graph->steps->pdata[i];
        if (step->kind == STEP_STORE
                ? step->place == flag && step->value &&
                      (step->value->kind == VALUE_RESULT || step->value->kind == VALUE_ADDRESS)
                : (call_effects_on(step, flag) & EFFECT_WRITE) &&
                      !release_of(tracked->cause)(step, tracked->object))
            return true;
    }
    return false;
}

/* A path forgets at each suspension what it knew of a flag, which may say whether the lock was taken. */
static bool is_asked_whether_held(const struct tracked *tracked, const struct path *path)
{
    const struct place *flag = path->step->wait ? NULL : flag_tested_at(path->step);
    return flag && (!flag->is_in_frame || (flag->root && flag->root->storage == STORAGE_PARAMETER)) &&
           !range_is_exact(facts_range(&path->facts, flag)) &&
           may_stand_for_lock(flag, tracked->start, path) && !gets_news(tracked, flag);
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
 * not, and nor does a coroutine that never gives any back. */
static bool is_taken_again(const struct tracked *tracked, const struct path *path)
{
    const struct step *start = tracked->start;
    if (path->step != start || !(tracked->cause->kinds & EFFECT_SEMAPHORE))
        return path->step == start && (range_is_any(tracked->cause->clause->result) || start->user);
    if (!find_in_graph(start->graph, release_of(tracked->cause), tracked->object))
        return true;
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

/* A callee that adds to a count before the try may be the one that refills a rate limit. */
static bool gives_it_back(const struct coroutine *coroutine, const struct effect *acquisition)
{
    struct program *program = coroutine->graph->program;
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if ((step->index > acquisition->step->index || !acquisition->step->user) && step->is_reachable &&
            release_of(acquisition)(step, acquisition->place))
            return true;
    }
    struct function *drop = find_method(program, future_name(coroutine), "drop");
    return has_readable_body(drop) &&
           find_in_graph(graph_of(program, drop), releases_lock, acquisition->place);
}

/* A flag that stays set at the coroutine's end says that something has been done. So may a count that a
 * function of the project takes from: it may be one of jobs. */
static bool marks_completion(const struct effect *acquisition, const GArray *leaks)
{
    bool is_own_attempt = acquisition->step->kind == STEP_CALL && !acquisition->step->model &&
                          acquisition->place->type->kind == TYPE_SCALAR;
    const struct step *last = NULL;
    FOR_EACH(const struct step *, step, acquisition->step->graph->steps) {
        last = step->kind == STEP_RETURN && !step->point && !step->is_in_prologue ? step : last;
        /* What each lap gives back is a lock. */
        if (is_flag_lock(acquisition) && step->loop && step->loop == loop_of(acquisition->step) &&
            step->index > acquisition->step->index && release_of(acquisition)(step, acquisition->place) &&
            has_route(step, (struct route){.goal = acquisition->step}))
            return false;
    }
    for (guint i = 0; (is_flag_lock(acquisition) || is_own_attempt) && i < leaks->len; i++) {
        if (g_array_index(leaks, struct fault, i).step == last)
            return true;
    }
    return false;
}

/* A semaphore that its takers never give back is a signal. */
static bool is_holders_to_release(const struct coroutine *coroutine, const struct effect *acquisition,
                                  const GArray *leaks)
{
    enum lock_custom custom = custom_of(coroutine, acquisition);
    if (custom == HANDED_OVER)
        return false;
    if (gives_it_back(coroutine, acquisition))
        return !marks_completion(acquisition, leaks);
    return custom != CUSTOM_UNKNOWN || (!(acquisition->kinds & EFFECT_SEMAPHORE) &&
                                        coroutine->graph->program->unit->language == LANGUAGE_SAFEC);
}

GArray *find_lock_leaks(const struct coroutine *coroutine, const struct effect *acquisition)
{
    const struct step *start = acquisition->step;
    const struct place *lock = acquisition->place;
    if (!lock || !lock->is_exact)
        return g_array_new(FALSE, FALSE, sizeof(struct fault));
    bool is_immediate = start->kind != STEP_CALL || start->result->kind == TYPE_VOID ||
                        !range_is_any(acquisition->clause->result);
    GArray *leaks = run_protocol(given_back, (struct tracked){start, lock, acquisition},
                                 is_immediate ? HELD : ASKED, NULL);
    for (guint i = leaks->len; i-- > 0;) {
        if (is_left_to_drop(coroutine, lock, g_array_index(leaks, struct fault, i).step))
            g_array_remove_index(leaks, i);
    }
    if (leaks->len > 0 && !is_holders_to_release(coroutine, acquisition, leaks))
        g_array_set_size(leaks, 0);
    return leaks;
}
