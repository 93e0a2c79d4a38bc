#include "analysis/restarts.h"

#include "analysis/children.h"
#include "analysis/futures.h"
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

static bool restarts_timer(const struct step *step, const struct step *branch, struct restart *restart)
{
    struct wait_test wait;
    struct timer_test test;
    if (!find_wait(branch, &wait) || !wait.suspends_every_time || !find_timer_test(branch, &test) ||
        !goes_on_when(&wait, test.when_expired))
        return false;
    const struct place *timer = timer_armed_by(step, &test);
    *restart = (struct restart){RESTARTS_TIMER, timer, branch, !loop_around(&wait)};
    return timer && !is_overridden(step, timer);
}

GArray *resets_by(const struct step *step)
{
    GArray *resets = g_array_new(FALSE, FALSE, sizeof(struct reset));
    int64_t number = 0;
    if (step->kind == STEP_STORE && step->place && step->value &&
        (is_constant(step->value, &number) ||
         (step->value->kind != VALUE_RESULT && step->value->kind != VALUE_LITERAL &&
          is_blank_value(step->value) && !step->place->type->is_class)))
        g_array_append_vals(resets, &(struct reset){step->place, range_of(number)}, 1);
    /* Without its size, a fill is only known to take in the whole of a struct that it is given. */
    const struct place *filled = step_has_model(step, EFFECT_FILL) ? argument_target(step, 0) : NULL;
    if (filled && filled->type->kind == TYPE_RECORD && (call_effects_on(step, filled) & EFFECT_FILL) &&
        is_constant(step->arguments[step->argument_count - 1], NULL) &&
        step->arguments[step->argument_count - 1]->node->kind != NODE_BINARY)
        g_array_append_vals(resets, &(struct reset){filled, range_of(0)}, 1);
    const GPtrArray *effects = effects_of(step, TOPIC_TIME);
    FOR_EACH(const struct effect *, effect, effects) {
        const struct place *place = place_in_caller(step, effect->clause->object, NO_ARGUMENT);
        if ((effect->kinds & EFFECT_RESET) && effect->clause->is_certain && place &&
            range_is_exact(effect->clause->value))
            g_array_append_vals(resets, &(struct reset){place, effect->clause->value}, 1);
    }
    return resets;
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
        if (!(loop ? is_in_loop(step, loop) : step->wait == branch->wait) || !may_change_input(step, place))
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
static bool restarts_count(const struct reset *reset, const struct step *branch, struct restart *restart)
{
    struct range start = reset->value;
    struct wait_test wait;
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

/* Any call between a resume and the test may be what sets the flag. */
static bool may_set_flag(const struct step *step, const struct place *flag)
{
    return step->kind == STEP_CALL || may_change_input(step, flag);
}

static bool restarts_flag(const struct step *step, const struct reset *reset, const struct step *branch,
                          struct restart *restart)
{
    struct wait_test wait;
    struct range truth = truth_given(branch, reset->place, reset->value);
    if (!range_is_exact(truth) || !find_wait(branch, &wait) || goes_on_when(&wait, truth.low != 0))
        return false;
    FOR_EACH(const struct step *, later, step->graph->steps) {
        if (later->kind == STEP_CALL && later->is_in_prologue && later->index > step->index)
            return false;
    }
    *restart = (struct restart){RESTARTS_FLAG, reset->place, branch, !loop_around(&wait)};
    return !has_route(wait.suspension,
                      (struct route){.avoided = branch, .arrives = may_set_flag, .object = reset->place});
}

static bool restarts_test(const struct step *step, const struct reset *reset, const struct step *branch,
                          struct restart *restart)
{
    if (branch->kind != STEP_BRANCH || !(branch->wait || (branch->loop && branch->loop->suspends)))
        return false;
    struct formula formula = formula_of(branch->graph, branch->value);
    FOR_EACH_TERM(term, formula) {
        struct reset part = {term->place, reset->value};
        if (term->kind == TERM_PLACE && term->place->is_exact &&
            place_is_part_of(term->place, reset->place) &&
            (restarts_count(&part, branch, restart) || restarts_flag(step, &part, branch, restart)))
            return true;
    }
    return false;
}

static bool is_undone_by(const struct coroutine *coroutine, const struct step *step,
                         const struct reset *reset, const struct step *victim, struct restart *restart)
{
    const struct place *place = reset->place;
    bool is_constant_start = range_is_exact(reset->value);
    bool may_hold_state =
        is_constant_start && (place->type->kind == TYPE_RECORD || is_like_state(coroutine, place));
    if (victim->kind == STEP_SUSPEND && is_constant_start && place_is_part_of(coroutine->state, place))
        *restart = (struct restart){RESTARTS_ITSELF, place, victim, false};
    else if (victim->wait && may_hold_state && place_is_part_of(child_state(coroutine, victim), place))
        *restart = (struct restart){RESTARTS_CHILD, place, victim, !victim->loop};
    else if (!restarts_test(step, reset, victim, restart))
        return false;
    return !is_overridden(step, restart->place);
}

/* As `job->left = job->length`. What the body changes, or other code owns, may show how far it has come. */
static bool copies_setting(const struct step *store)
{
    if (store->kind != STEP_STORE || !store->place || store->place->is_in_frame || store->is_update ||
        !store->value || store->value->target || is_constant(store->value, NULL))
        return false;
    struct formula formula = formula_of(store->graph, store->value);
    FOR_EACH_TERM(term, formula) {
        if (term->kind != TERM_PLACE || term->is_volatile || term->place->parent != store->place->parent ||
            term->place->kind != PLACE_MEMBER)
            return false;
        FOR_EACH(const struct step *, step, store->graph->steps) {
            if (step->is_reachable && may_change_input(step, term->place))
                return false;
        }
    }
    return formula.terms->len > 0;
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

/* A test may be that of a budget, which is meant to start afresh. */
static bool uses_value(const struct step *step, const struct place *place)
{
    const struct step *user = step->kind == STEP_LOAD && step->place == place ? step->user : NULL;
    bool is_stepped_past =
        step->kind == STEP_STORE && step->place == place && step->is_update && !step->is_statement;
    return user ? user->kind != STEP_BRANCH && user->place != place : is_stepped_past && place->type->target;
}

struct lost_write {
    const struct place *place;
    const struct step *read;
};

/* A value that is read before the suspension has served its own poll. */
static enum verdict find_read_after_reset(struct path *path, void *data)
{
    struct lost_write *search = data;
    const struct step *step = path->step;
    bool is_updated = advances(step, search->place) || (step->user && advances(step->user, search->place));
    if (path->has_resumed && uses_value(step, search->place)) {
        search->read = step;
        return confirm(path);
    }
    bool is_touched = places_overlap(step->place, search->place) || call_effects_on(step, search->place);
    return is_touched && !is_updated && (step->kind != STEP_LOAD || !path->has_resumed) ? END_PATH : WALK_ON;
}

/* What a caller can see may be the result of one poll, such as the number of bytes that it wrote. */
static bool restarts_value(const struct step *reset, struct restart *restart)
{
    struct lost_write search = {reset->place, NULL};
    if (reset->kind != STEP_STORE || !search.place || search.place->root->storage != STORAGE_STATIC_LOCAL ||
        search.place->indirections > 0 || !search.place->is_exact || search.place->type->is_volatile ||
        !reset->value || !(is_constant(reset->value, NULL) || reset->value->kind == VALUE_LITERAL))
        return false;
    const GPtrArray *steps = steps_of_root(reset->graph, search.place->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step->is_in_prologue && step->kind == STEP_LOAD && places_overlap(step->place, search.place))
            return false;
        if (!step->is_in_prologue && step->kind == STEP_STORE && step->place == search.place &&
            !is_constant(step->value, NULL) &&
            walk_after(step, (struct walk){.visit = find_read_after_reset, .data = &search})) {
            *restart = (struct restart){RESTARTS_VALUE, search.place, search.read, !search.read->loop};
            return !is_overridden(reset, search.place);
        }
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
    g_autoptr(GArray) resets =
        may_reset(step) ? resets_by(step) : g_array_new(FALSE, FALSE, sizeof(struct reset));
    if (resets->len == 0 && copies_setting(step))
        g_array_append_vals(resets, &(struct reset){step->place, any_value}, 1);
    FOR_EACH(const struct step *, victim, coroutine->graph->steps) {
        if (!victim->is_reachable || victim->is_in_prologue)
            continue;
        if (may_be_time && restarts_timer(step, victim, restart))
            return true;
        for (guint i = 0; i < resets->len; i++) {
            const struct reset *reset = &g_array_index(resets, struct reset, i);
            if (!reset->place->is_in_frame && reset->place->is_exact &&
                is_undone_by(coroutine, step, reset, victim, restart))
                return true;
        }
    }
    return restarts_value(step, restart);
}
