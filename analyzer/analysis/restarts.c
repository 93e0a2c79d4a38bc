#include "analysis/restarts.h"

#include "analysis/children.h"
#include "analysis/timers.h"
#include "analysis/writes.h"
#include "base/each.h"

static enum verdict find_dispatch_without(struct path *path, void *avoided)
{
    if (path->step == avoided || !path->step->leads_to_dispatch)
        return END_PATH;
    const struct step *next = path->step->graph->steps->pdata[path->step->index + 1];
    return next->is_in_prologue ? WALK_ON : END_WALK;
}

static bool runs_on_every_poll(const struct step *step)
{
    return !walk_after(step->graph->entry,
                       (struct walk){.visit = find_dispatch_without, .data = (void *)step});
}

static bool is_overridden(const struct step *reset, const struct place *place)
{
    for (guint i = reset->index + 1; i < reset->graph->steps->len; i++) {
        const struct step *step = reset->graph->steps->pdata[i];
        if (!step->is_in_prologue)
            break;
        if (may_change(step, place))
            return true;
    }
    return false;
}

static bool restarts_timer(const struct step *step, const struct step *branch, struct restart *restart)
{
    struct wait wait;
    struct timer_test test;
    if (!find_wait(branch, &wait) || !wait.suspends_every_time || !find_timer_test(branch, &test) ||
        test.step->index < step->index || !goes_on_when(&wait, test.when_expired) || !arms_timer(step, &test))
        return false;
    const struct place *timer = step->kind == STEP_STORE ? step->place : timer_object(&test);
    *restart = (struct restart){RESTARTS_TIMER, timer, branch, !loop_around(&wait)};
    return !is_overridden(step, timer);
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

/* The truth of such a test while the place holds the number. */
static struct range truth_given(const struct step *branch, const struct place *place, int64_t number)
{
    struct value known = {.kind = VALUE_CONSTANT, .number = number};
    struct value test = *branch->value;
    if (!is_comparison(&test))
        return range_of(number != 0);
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
        if (!(loop ? is_in_loop(step, loop) : step->wait == branch->wait) || !may_change(step, place))
            continue;
        if (update || !advances(step, place))
            return NULL;
        update = step;
    }
    return update;
}

/* Whether one update is too little to change the outcome of the test. */
static bool is_out_of_reach(const struct step *branch, const struct step *update, int64_t start)
{
    int64_t amount = 0;
    bool adds = update->value->operation == OPERATION_ADD;
    if ((!adds && update->value->operation != OPERATION_SUBTRACT) ||
        !is_constant(update->value->operands[1], &amount) || amount != (int32_t)amount ||
        start != (int32_t)start)
        return false;
    struct range before = truth_given(branch, update->place, start);
    struct range after = truth_given(branch, update->place, adds ? start + amount : start - amount);
    return range_is_exact(before) && range_is_within(after, before);
}

/* A count that starts afresh at each poll on purpose makes the coroutine suspend once it has run out. */
static bool restarts_count(const struct step *reset, int64_t start, const struct step *branch,
                           struct restart *restart)
{
    struct wait wait;
    bool is_wait = find_wait(branch, &wait);
    const struct loop *loop = is_wait ? wait.loop : branch->loop;
    const struct step *update =
        is_wait || (loop && loop->suspends) ? sole_update(branch, loop, reset->place) : NULL;
    const struct loop *outer = is_wait ? loop_around(&wait) : NULL;
    *restart = (struct restart){RESTARTS_COUNT, reset->place, branch, is_wait && !outer};
    if (!update || (loop && update->loop != loop))
        return false;
    if (!is_wait)
        return !repeats_within_poll(update) && is_out_of_reach(branch, update, start);
    struct range truth = truth_given(branch, reset->place, start);
    return !(range_is_exact(truth) && goes_on_when(&wait, truth.low != 0)) &&
           (wait.suspends_every_time || !outer);
}

struct clearing {
    const struct place *flag;
    const struct step *test;
};

/* Any call between a resume and the test may be what sets the flag. */
static enum verdict find_chance_to_set(struct path *path, void *data)
{
    const struct clearing *clearing = data;
    const struct step *step = path->step;
    if (step == clearing->test || step == step->graph->exit)
        return END_PATH;
    return step->kind == STEP_CALL || may_change(step, clearing->flag) ? END_WALK : WALK_ON;
}

static bool restarts_flag(const struct step *reset, int64_t start, const struct step *branch,
                          struct restart *restart)
{
    struct wait wait;
    struct range truth = truth_given(branch, reset->place, start);
    if (!range_is_exact(truth) || !find_wait(branch, &wait) || goes_on_when(&wait, truth.low != 0))
        return false;
    FOR_EACH(const struct step *, step, reset->graph->steps) {
        if (step->kind == STEP_CALL && step->is_in_prologue && step->index > reset->index)
            return false;
    }
    *restart = (struct restart){RESTARTS_FLAG, reset->place, branch, !loop_around(&wait)};
    return !walk_after(wait.suspension, (struct walk){.visit = find_chance_to_set,
                                                      .data = &(struct clearing){reset->place, branch}});
}

static bool restarts_by_constant(const struct coroutine *coroutine, const struct step *reset,
                                 const struct step *step, struct restart *restart)
{
    int64_t start = 0;
    const struct place *place = reset->place;
    if (reset->kind != STEP_STORE || !place || place->is_in_frame || !place->is_exact ||
        !is_constant(reset->value, &start))
        return false;
    if (step->kind == STEP_SUSPEND && place == coroutine->state)
        *restart = (struct restart){RESTARTS_ITSELF, place, step, false};
    else if (step->wait && is_like_state(coroutine, place) && child_state(coroutine, step) == place)
        *restart = (struct restart){RESTARTS_CHILD, place, step, !step->loop};
    else if (!tests_place(step, place) ||
             !(restarts_count(reset, start, step, restart) || restarts_flag(reset, start, step, restart)))
        return false;
    return !is_overridden(reset, place);
}

bool find_restart(const struct coroutine *coroutine, const struct step *step, struct restart *restart)
{
    bool is_action = step->kind == STEP_STORE || (step->kind == STEP_CALL && step->is_statement);
    if (!is_action || !step->leads_to_dispatch || coroutine->suspensions->len == 0 ||
        same_expansion(step->node, coroutine->dispatch) || !runs_on_every_poll(step))
        return false;
    bool may_be_time =
        step->kind == STEP_CALL || (step->value && !is_constant(step->value, NULL) && !step->value->target);
    FOR_EACH(const struct step *, victim, coroutine->graph->steps) {
        if (victim->is_reachable && !victim->is_in_prologue &&
            (may_be_time ? restarts_timer(step, victim, restart)
                         : restarts_by_constant(coroutine, step, victim, restart)))
            return true;
    }
    return false;
}
