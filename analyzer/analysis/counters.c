#include "analysis/counters.h"

#include "analysis/runners.h"
#include "analysis/sharers.h"
#include "analysis/unit_search.h"
#include "analysis/uses.h"
#include "analysis/writes.h"
#include "base/each.h"

/* The only term of the sum, or the only one that is volatile; else NULL. */
static struct term *count_in(struct formula formula)
{
    struct term *count = NULL;
    bool has_rival = false;
    for (guint i = 0; i < formula.terms->len; i++) {
        struct term *term = &g_array_index(formula.terms, struct term, i);
        if (term->sign == 0)
            continue;
        if (term->kind != TERM_PLACE || !term->step)
            return NULL;
        if (count && term->is_volatile == count->is_volatile)
            has_rival = true;
        else if (!count || term->is_volatile)
            count = term, has_rival = false;
    }
    return count && !has_rival && !count->place->is_in_frame && count->place->is_exact && !count->type->target
               ? count
               : NULL;
}

bool find_count_test(const struct wait_test *wait, struct timer_test *test)
{
    struct formula formula = formula_of(wait->test->graph, wait->test->value);
    struct term *count = count_in(formula);
    if (!count)
        return false;
    *test = (struct timer_test){.formula = formula,
                                .present = count,
                                .timer = count,
                                .when_expired = goes_on_when(wait, true),
                                .is_count = true};
    count->kind = TERM_TIMER;
    /* A bare number ends a wait by coming down to zero. */
    return formula.is_test || (formula.terms->len == 1 && !counts_up(test));
}

bool counts_up(const struct timer_test *test)
{
    return (test->timer->sign > 0) == test->when_expired;
}

/* A tick, or the store that holds a count at its end. */
static bool moves_towards_limit(const struct step *store, const struct timer_test *test)
{
    if (!advances(store, store->place))
        return !counts_up(test) && is_zeros(store->value);
    const struct value *amount = store->value->operands[1];
    int64_t number = 0;
    return store->value->operands[0]->place == store->place &&
           store->value->operation == (counts_up(test) ? OPERATION_ADD : OPERATION_SUBTRACT) &&
           (is_constant(amount, &number) ? number > 0 : amount->type->is_unsigned);
}

struct treatment {
    bool ticks, sets;
};

static struct treatment treatment_by(const struct sharer *sharer, const struct timer_test *test)
{
    struct treatment treatment = {false, false};
    FOR_EACH(const struct step *, step, sharer->graph->steps) {
        if (!step->is_reachable || !is_seen_to_change(step, sharer->place))
            continue;
        /* A helper is judged as a sharer of its own, unless it is given the count. */
        if (step->kind == STEP_CALL) {
            struct range change = change_by(step, sharer->place);
            treatment.sets |= may_overwrite(step, sharer->place) && !range_is_exact(change) &&
                              (step->model || (call_effects_on(step, sharer->place) &
                                               (EFFECT_READ | EFFECT_USE)) != EFFECT_READ);
        } else if (step->kind == STEP_STORE && step->place == sharer->place &&
                   moves_towards_limit(step, test)) {
            treatment.ticks |= advances(step, step->place);
        } else {
            treatment.sets |= step->kind == STEP_STORE ? places_overlap(step->place, sharer->place)
                                                       : may_overwrite(step, sharer->place);
        }
    }
    return treatment;
}

enum ticking ticking_of(const struct timer_test *test)
{
    const struct graph *graph = test->timer->step->graph;
    const struct type *type = test->timer->place->type;
    /* So small a count that goes up comes round again. */
    if (counts_up(test) && type->size == 1)
        return NOT_TICKED;
    g_auto(Sharers) sharers = sharers_of(graph, test->timer->place);
    enum ticking ticking = NOT_TICKED;
    FOR_EACH(const struct sharer *, sharer, sharers.list) {
        struct treatment treatment = treatment_by(sharer, test);
        if (treatment.ticks && (treatment.sets || is_helper_of(sharer->graph->function, graph->function)))
            return NOT_TICKED;
        bool is_one_of_many = !sharer->place->is_exact || sharer->place->root->storage == STORAGE_LOCAL;
        if (treatment.ticks)
            ticking = is_one_of_many ? TICKED_WITH_OTHERS : TICKED_BY_NAME;
    }
    return ticking;
}

static bool may_be_moved_by_others(const struct graph *graph, const struct place *limit)
{
    g_auto(Sharers) sharers = sharers_of(graph, limit);
    FOR_EACH(const struct sharer *, sharer, sharers.list) {
        if (!does_only_at_start_up(sharer->graph, may_overwrite, sharer->place))
            return true;
    }
    return !sharers.is_whole;
}

static bool is_waiter(const struct graph *caller, const void *test)
{
    return same_function(caller->function, ((const struct timer_test *)test)->timer->step->graph->function);
}

bool may_be_set_by_others(const struct timer_test *test)
{
    const struct graph *graph = test->timer->step->graph;
    const struct place *count = test->timer->place;
    FOR_EACH_TERM(term, test->formula) {
        if (term != test->timer && term->sign != 0 && !term->place->is_in_frame &&
            may_be_moved_by_others(graph, term->place))
            return true;
    }
    g_auto(Sharers) sharers = sharers_of(graph, count);
    FOR_EACH(const struct sharer *, sharer, sharers.list) {
        if (!is_given_variable(sharer, count) && treatment_by(sharer, test).sets &&
            !is_run_only_by(sharer->graph, is_waiter, test) &&
            !does_only_at_start_up(sharer->graph, is_seen_to_change, sharer->place))
            return true;
    }
    return !sharers.is_whole;
}
