#include "analysis/timers.h"

#include "analysis/writes.h"
#include "base/each.h"

enum { NARROWEST_CLOCK = 4 };

static bool is_wide_enough(const struct type *type)
{
    return type->size > NARROWEST_CLOCK || (type->size == NARROWEST_CLOCK && type->is_unsigned);
}

static bool only_counts_up(const struct term *global)
{
    const struct program *program = global->step->graph->program;
    g_autoptr(GArray) mentions = mentions_in_unit(program, global->place);
    bool is_counted = false;
    for (guint i = 0; i < mentions->len; i++) {
        const struct node *assignment = g_array_index(mentions, struct mention, i).assignment;
        const struct node *stored = assignment ? strip_casts(assignment->children[1]) : NULL;
        if (!stored)
            continue;
        if (assignment->operation == OPERATION_ADD || call_has_model(program, stored, EFFECT_CLOCK) ||
            (stored->operation == OPERATION_ADD && node_mentions(stored, global->place->root)))
            is_counted = true;
        else if (assignment->operation != OPERATION_NONE || !constant_value(stored, &(int64_t){0}))
            return false;
    }
    return is_counted || is_wide_enough(global->type);
}

bool is_time(const struct term *reading)
{
    if (reading->kind == TERM_TIMER || reading->is_time || reading->is_in_callee)
        return reading->kind == TERM_TIMER || reading->is_time;
    return reading->kind == TERM_READING || reading->place->is_in_frame ? is_wide_enough(reading->type)
                                                                        : only_counts_up(reading);
}

static bool is_set_by_function(const struct term *term)
{
    const GPtrArray *steps = steps_of_root(term->step->graph, term->place->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step->kind == STEP_STORE && step->place == term->place)
            return true;
    }
    return false;
}

enum likeness { NO_CLOCK, BROUGHT_NUMBER, GLOBAL_NUMBER, MOVING_NUMBER, ANY_READING, TIME_READING };

static enum likeness likeness_of(const struct term *term)
{
    if (term->sign == 0 || term->kind == TERM_UNKNOWN || !term->step)
        return NO_CLOCK;
    if (term->kind != TERM_PLACE)
        return is_time(term) ? TIME_READING : ANY_READING;
    enum storage storage = term->place->root->storage;
    bool is_number = !term->is_in_callee && term->place->depth == 0 && term->type->kind == TYPE_SCALAR &&
                     (storage == STORAGE_GLOBAL || storage == STORAGE_PARAMETER);
    if (!(is_number || term->is_callees_clock) || is_set_by_function(term))
        return NO_CLOCK;
    if (term->is_volatile || term->is_callees_clock)
        return MOVING_NUMBER;
    return storage == STORAGE_GLOBAL ? GLOBAL_NUMBER : BROUGHT_NUMBER;
}

/* Of two readings of one clock, the present is the later; or, if they are one, the nearer to the reading. */
static bool is_likelier_clock(const struct term *a, const struct term *b)
{
    if (a->place != b->place) {
        /* `now` may be a parameter, and the time that it is compared with a global; or the other way round.
         */
        enum likeness own = MAX(likeness_of(a), GLOBAL_NUMBER);
        return own > MAX(likeness_of(b), GLOBAL_NUMBER);
    }
    if (a->step != b->step)
        return a->step->index > b->step->index;
    return a->setting && b->setting && a->setting->index < b->setting->index;
}

const struct term *present_in(struct formula formula)
{
    const struct term *present = NULL;
    FOR_EACH_TERM(term, formula) {
        if (likeness_of(term) != NO_CLOCK && (!present || is_likelier_clock(term, present)))
            present = term;
    }
    return present;
}

bool find_timer_test(const struct step *step, struct timer_test *test)
{
    if ((step->kind != STEP_BRANCH && step->kind != STEP_RETURN) || !step->value)
        return false;
    *test = (struct timer_test){.formula = formula_of(step->graph, step->value)};
    const struct term *present = test->formula.is_test ? present_in(test->formula) : NULL;
    if (!present)
        return false;
    test->present = present;
    test->when_expired = present->sign > 0;
    test->timer = present->kind == TERM_TIMER ? present : NULL;
    FOR_EACH_TERM(term, test->formula) {
        if (term->sign != -present->sign)
            continue;
        if (term->place == present->place)
            test->setting = term->setting;
        else if (!test->timer && term->kind == TERM_PLACE && term->step && !term->place->is_in_frame)
            test->timer = term;
    }
    return test->timer || test->setting;
}

/* A delay that the caller hands in is no rival to a clock. */
static void add_armings(GArray *armings, const struct place *timer, struct formula formula)
{
    enum likeness best = BROUGHT_NUMBER;
    FOR_EACH_TERM(term, formula) {
        if (term->place == timer || (term->sign < 0 && likeness_of(term) == TIME_READING))
            return;
        best = term->sign > 0 ? MAX(best, likeness_of(term)) : best;
    }
    FOR_EACH_TERM(term, formula) {
        if (term->sign > 0 && term->kind != TERM_TIMER &&
            (likeness_of(term) == best || (best == GLOBAL_NUMBER && likeness_of(term) == BROUGHT_NUMBER)))
            g_array_append_vals(armings, &(struct arming){timer, *term}, 1);
    }
}

static void add_armings_of_callee(GArray *armings, const struct effect *effect)
{
    const struct step *call = effect->step;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (path_starts_at(call, effect->clause->holder, i)) {
            add_armings(armings, effect->place, formula_of(call->graph, call->arguments[i]));
            return;
        }
    }
    struct term clock = {.kind = TERM_READING,
                         .place = effect->holder,
                         .step = call,
                         .is_in_callee = true,
                         .is_time = (effect->kinds & EFFECT_CLOCK) != 0};
    g_array_append_vals(armings, &(struct arming){effect->place, clock}, 1);
}

GArray *armings_by(const struct step *step)
{
    GArray *armings = g_array_new(FALSE, FALSE, sizeof(struct arming));
    if (step->kind == STEP_STORE && step->place && !step->place->is_in_frame &&
        !is_constant(step->value, NULL))
        add_armings(armings, step->place, formula_of(step->graph, step->value));
    const GPtrArray *effects = effects_of(step, TOPIC_TIME);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & EFFECT_ARM) && effect->clause->is_certain && effect->place)
            add_armings_of_callee(armings, effect);
    }
    return armings;
}

static const struct place *object_given_to(const struct step *call, const struct place *part)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const struct place *given = argument_target(call, i);
        if (place_is_part_of(part, given) && given->kind != PLACE_TARGET)
            return given;
    }
    return part;
}

static bool is_part_of_timer(const struct term *term, const struct timer_test *test)
{
    return test->present->kind == TERM_TIMER
               ? term == test->present
               : term->kind == TERM_PLACE && term->sign == -test->present->sign && term->step;
}

const struct place *timer_armed_by(const struct step *step, const struct timer_test *test)
{
    if (step == test->setting && step->kind == STEP_STORE)
        return step->place;
    for (uint32_t i = 0; step == test->setting && i < step->argument_count; i++) {
        if (argument_target(step, i) && argument_target(step, i)->is_in_frame)
            return argument_target(step, i);
    }
    const struct place *clock = test->present->kind == TERM_TIMER ? NULL : test->present->place;
    FOR_EACH_TERM(term, test->formula) {
        /* A test that is made before the step has the old value. */
        if (!is_part_of_timer(term, test) || term->step->index < step->index ||
            !(step->kind == STEP_STORE ? places_overlap(step->place, term->place)
                                       : (call_effects_on(step, term->place) & EFFECT_WRITE) ||
                                             is_static_of_other_file(step->graph, term->place)))
            continue;
        g_autoptr(GArray) armings = armings_by(step);
        for (guint i = 0; i < armings->len; i++) {
            const struct arming *arming = &g_array_index(armings, struct arming, i);
            if (arming->clock.place == clock && arming->timer->is_exact && term->place->is_exact &&
                place_is_part_of(term->place, arming->timer))
                return object_given_to(step, arming->timer);
        }
    }
    return NULL;
}

const struct place *timer_object(const struct timer_test *test)
{
    return object_given_to(test->timer->step, test->timer->place);
}
