#include "analysis/restarts.h"

#include "analysis/children.h"
#include "analysis/counters.h"
#include "analysis/futures.h"
#include "analysis/progress.h"
#include "analysis/timers.h"
#include "analysis/writes.h"
#include "base/each.h"
#include "shapes/leaf_futures.h"

static bool is_overridden(const struct step *reset, const struct place *place)
{
    for (guint i = reset->index + 1; i < reset->graph->steps->len; i++) {
        const struct step *step = reset->graph->steps->pdata[i];
        if (!step->is_in_prologue)
            break;
        if (may_change_input(step, place))
            return true;
    }
    return false;
}

static bool is_suspension(const struct step *step, const struct place *timer G_GNUC_UNUSED)
{
    return step->kind == STEP_SUSPEND;
}

/* Whether the loop arms the timer once it has run out, and else lets it run on over a suspension. */
static bool is_moved_by_body(const struct place *timer, const struct step *test)
{
    FOR_EACH(const struct step *, step, test->graph->steps) {
        if (is_in_loop(step, test->loop) && is_write_to(step, timer))
            return step->index > test->index &&
                   has_route(test,
                             (struct route){.arrives = is_suspension, .bars = is_write_to, .object = timer});
    }
    return false;
}

static bool restarts_timer(const struct step *step, const struct step *branch, struct restart *restart)
{
    struct wait_test wait;
    struct timer_test test;
    bool is_wait = find_wait(branch, &wait) || find_wait_by_loop(branch, &wait);
    if (!(is_wait || (branch->kind == STEP_BRANCH && branch->loop && branch->loop->suspends)) ||
        !find_timer_test(branch, &test) ||
        (is_wait && (!goes_on_when(&wait, test.when_expired) || may_end_slice(&wait))))
        return false;
    const struct place *timer = timer_armed_by(step, &test);
    *restart = (struct restart){RESTARTS_TIMER, timer, branch, is_wait && !loop_around(&wait)};
    /* Another test may time one poll, unless the loop arms the timer for itself. */
    return timer && !is_overridden(step, timer) &&
           (is_wait ||
            (!timer->is_in_frame && is_moved_by_body(timer, branch) && !repeats_within_poll(branch)));
}

/* The place, or its value just before or after an update, as in `++n`. */
static bool is_reading_of(const struct value *value, const struct place *place)
{
    bool is_postfix = value->kind == VALUE_OPERATION && value->count == 2 && value->operands[0]->assigned;
    return (is_postfix ? value->operands[0] : value)->place == place;
}

static bool tests_place(const struct step *branch, const struct place *place)
{
    const struct value *test = branch->kind == STEP_BRANCH ? branch->value : NULL;
    if (!test || !is_comparison(test))
        return test && is_reading_of(test, place);
    return is_reading_of(test->operands[0], place) || is_reading_of(test->operands[1], place);
}

/* The truth of a test while the place holds the value. */
static struct range truth_given(const struct step *branch, const struct place *place, struct range value)
{
    struct value known = {
        .kind = VALUE_CONSTANT, .type = &unknown_type, .node = branch->node, .number = value.low};
    struct value test = *branch->value;
    if (!range_is_exact(value) || !tests_place(branch, place))
        return any_value;
    if (!is_comparison(&test))
        return range_of(value.low != 0);
    const struct value *operands[2];
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++)
        operands[i] = is_reading_of(test.operands[i], place) ? &known : test.operands[i];
    test.operands = operands;
    return facts_evaluate(&(struct facts){0}, &test);
}

/* The one step of the loop, or of the macro, that changes the place, if it advances it; else NULL. */
static const struct step *sole_update(const struct step *branch, const struct loop *loop,
                                      const struct place *place)
{
    const struct step *update = NULL;
    FOR_EACH(const struct step *, step, branch->graph->steps) {
        if (!(loop ? is_in_loop(step, loop) : step->wait == branch->wait) ||
            !is_seen_to_change_input(step, place))
            continue;
        struct range change = change_by(step, place);
        if (update || !(advances(step, place) || (range_is_exact(change) && change.low != 0)))
            return NULL;
        update = step;
    }
    return update;
}

/* Whether one update is too little to change the outcome of the test. */
static bool is_out_of_reach(const struct step *branch, const struct step *update, struct range first)
{
    if (update->kind != STEP_STORE || !range_is_exact(first))
        return false;
    int64_t start = first.low;
    int64_t amount = 0;
    bool adds = update->value->operation == OPERATION_ADD;
    if ((!adds && update->value->operation != OPERATION_SUBTRACT) ||
        !is_constant(update->value->operands[1], &amount) || amount != (int32_t)amount ||
        start != (int32_t)start)
        return false;
    struct range before = truth_given(branch, update->place, first);
    struct range after = truth_given(branch, update->place, range_of(adds ? start + amount : start - amount));
    return range_is_exact(before) && range_is_within(after, before);
}

/* A count that starts afresh at each poll on purpose makes the coroutine suspend once it has run out. */
static bool restarts_count(const struct start *start, const struct step *branch, struct restart *restart)
{
    struct wait_test wait;
    bool is_wait = find_wait(branch, &wait);
    const struct loop *loop = is_wait ? wait.loop : branch->loop;
    const struct step *update =
        is_wait || (loop && loop->suspends) ? sole_update(branch, loop, start->place) : NULL;
    *restart = (struct restart){RESTARTS_COUNT, start->place, branch, is_wait && !loop_around(&wait)};
    if (!update || (loop && update->loop != loop))
        return false;
    if (!is_wait)
        return !repeats_within_poll(update) && is_out_of_reach(branch, update, start->value);
    struct range truth = truth_given(branch, start->place, start->value);
    return !(range_is_exact(truth) && goes_on_when(&wait, truth.low != 0)) && !may_end_slice(&wait);
}

/* Any call between a resume and the test may be what sets the flag. */
static bool may_set_flag(const struct step *step, const struct place *flag)
{
    return step->kind == STEP_CALL || may_change_input(step, flag);
}

static bool restarts_flag(const struct start *start, const struct step *branch, struct restart *restart)
{
    struct wait_test wait;
    struct range truth = truth_given(branch, start->place, start->value);
    if (!range_is_exact(truth) || !find_wait(branch, &wait) || goes_on_when(&wait, truth.low != 0))
        return false;
    FOR_EACH(const struct step *, later, branch->graph->steps) {
        if (later->kind == STEP_CALL && later->is_in_prologue && later->index > start->step->index)
            return false;
    }
    *restart = (struct restart){RESTARTS_FLAG, start->place, branch, !loop_around(&wait)};
    return !has_route(wait.suspension,
                      (struct route){.avoided = branch, .arrives = may_set_flag, .object = start->place});
}

static bool restarts_countdown(const struct start *start, const struct wait_test *wait)
{
    struct timer_test test;
    struct range truth = truth_given(wait->test, start->place, start->value);
    return wait->suspends_every_time && !(range_is_exact(truth) && goes_on_when(wait, truth.low != 0)) &&
           find_count_test(wait, &test) && place_is_part_of(test.timer->place, start->place) &&
           is_same_in_each_poll(start) && ticking_of(&test) != NOT_TICKED;
}

static bool restarts_test(const struct start *start, const struct step *branch, struct restart *restart)
{
    if (branch->kind != STEP_BRANCH || !(branch->wait || (branch->loop && branch->loop->suspends)))
        return false;
    struct formula formula = formula_of(branch->graph, branch->value);
    FOR_EACH_TERM(term, formula) {
        struct start part = {start->step, term->place, start->value};
        /* An index may start afresh with each poll's input. */
        bool is_index = term->sign == 0 && !branch->wait && !tests_place(branch, term->place);
        if (term->kind == TERM_PLACE && !is_index && term->place->is_exact && range_is_exact(start->value) &&
            place_is_part_of(term->place, start->place) &&
            (restarts_count(&part, branch, restart) || restarts_flag(&part, branch, restart)))
            return true;
    }
    struct wait_test wait;
    if (!find_wait(branch, &wait))
        return false;
    bool is_countdown = restarts_countdown(start, &wait);
    *restart = (struct restart){is_countdown ? RESTARTS_FLAG : RESTARTS_COUNT, start->place, branch,
                                !loop_around(&wait)};
    return is_countdown || loses_position(start, &wait);
}

static bool is_undone_by(const struct coroutine *coroutine, const struct start *start,
                         const struct step *victim, struct restart *restart)
{
    const struct place *place = start->place;
    bool is_constant_start = range_is_exact(start->value);
    bool may_hold_state =
        is_constant_start && (place->type->kind == TYPE_RECORD || is_like_state(coroutine, place));
    if (victim->kind == STEP_SUSPEND && is_constant_start && place_is_part_of(coroutine->state, place))
        *restart = (struct restart){RESTARTS_ITSELF, place, victim, false};
    else if (victim->wait && may_hold_state && place_is_part_of(child_state(coroutine, victim), place))
        *restart = (struct restart){RESTARTS_CHILD, place, victim, !victim->loop};
    else if (!restarts_test(start, victim, restart))
        return false;
    return !is_overridden(start->step, restart->place);
}

/* Only these calls are worth having another file read for. */
static bool may_reset(const struct step *step)
{
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (argument_target(step, i) && !argument_target(step, i)->is_in_frame && !is_const_argument(step, i))
            return true;
    }
    return step->kind == STEP_STORE || has_readable_body(step->callee);
}

static enum verdict find_pending_without(struct path *path, void *avoided)
{
    if (path->step == avoided || path->step->kind == STEP_SUSPEND)
        return END_PATH;
    return gives_pending(path) ? END_WALK : keep_choices_apart(path);
}

static bool leads_to_pending(const struct step *from, const struct step *avoided)
{
    return walk_after(from, (struct walk){.visit = find_pending_without, .data = (void *)avoided});
}

static bool is_pending_until_expired(const struct step *branch, const struct timer_test *test)
{
    FOR_EACH_EDGE(edge, branch) {
        if (leads_to_pending(edge->to, NULL) == ((edge->kind == EDGE_TRUE) == test->when_expired))
            return false;
    }
    return true;
}

/* A poll function written by hand has no dispatch, so all that comes before each Pending is its prologue. */
static bool restarts_leaf(const struct step *step, struct restart *restart)
{
    if (!step->is_reachable || leads_to_pending(step->graph->entry, step))
        return false;
    for (guint i = step->index + 1; i < step->graph->steps->len; i++) {
        const struct step *victim = step->graph->steps->pdata[i];
        const struct effect *poll =
            victim->is_reachable ? find_effect(victim, TOPIC_FUTURE, EFFECT_POLL) : NULL;
        struct timer_test test;
        *restart = (struct restart){RESTARTS_CHILD, poll ? poll->place : NULL, victim, false};
        if (poll && poll->place && !poll->place->is_in_frame && poll->place->is_exact &&
            must_remake(step, poll->place) &&
            !formula_reads(formula_of(step->graph, step->value), poll->place) &&
            leads_to_pending(victim, NULL))
            return true;
        if (victim->kind != STEP_BRANCH || !victim->is_reachable || victim->loop ||
            !find_timer_test(victim, &test))
            continue;
        *restart = (struct restart){RESTARTS_TIMER, timer_armed_by(step, &test), victim, false};
        if (restart->place && is_pending_until_expired(victim, &test))
            return true;
    }
    return false;
}

bool find_restart(const struct coroutine *coroutine, const struct step *step, struct restart *restart)
{
    bool is_action = step->kind == STEP_STORE || (step->kind == STEP_CALL && step->is_statement);
    if (coroutine->mechanism == MECHANISM_LEAF)
        return is_action && coroutine->suspensions->len > 0 && restarts_leaf(step, restart);
    if (!is_action || !step->leads_to_dispatch || coroutine->suspensions->len == 0 ||
        same_expansion(step->node, coroutine->dispatch) || !runs_on_every_poll(step))
        return false;
    bool may_be_time = step->kind == STEP_CALL || (step->value && !step->value->target &&
                                                   present_in(formula_of(step->graph, step->value)));
    g_autoptr(GArray) starts =
        may_reset(step) ? starts_by(step) : g_array_new(FALSE, FALSE, sizeof(struct start));
    FOR_EACH(const struct step *, victim, coroutine->graph->steps) {
        if (!victim->is_reachable || victim->is_in_prologue)
            continue;
        if (may_be_time && restarts_timer(step, victim, restart))
            return true;
        for (guint i = 0; i < starts->len; i++) {
            if (is_undone_by(coroutine, &g_array_index(starts, struct start, i), victim, restart))
                return true;
        }
    }
    for (guint i = 0; i < starts->len; i++) {
        const struct start *start = &g_array_index(starts, struct start, i);
        const struct step *use = find_lost_use(start);
        *restart = (struct restart){RESTARTS_VALUE, start->place, use, use && !use->loop};
        if (use && !is_overridden(step, start->place))
            return true;
    }
    return false;
}
