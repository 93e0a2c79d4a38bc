/* What a function's result is worked out from, and which places it always sets to the time or afresh. */
#include "analysis/starts.h"
#include "analysis/timers.h"
#include "analysis/typestate.h"
#include "analysis/writes.h"
#include "base/each.h"

/* A summary names a parameter that is no pointer as it names a pointer's target. */
static const char *path_of_term(const struct graph *graph, const struct term *term)
{
    const struct function *function = graph->function;
    for (uint32_t i = 0; term->place && term->place->is_in_frame && i < function->parameter_count; i++) {
        if (function->parameters[i] == term->place->root)
            return arena_printf(graph->arena, "$%u", i + 1);
    }
    return path_of_place(graph, term->place);
}

static bool is_lasting_deed(const struct step *step, const struct place *place)
{
    for (guint i = step->index + 1; i < step->graph->steps->len; i++) {
        const struct step *later = step->graph->steps->pdata[i];
        if (later->is_reachable && may_change(later, place))
            return false;
    }
    return true;
}

static void summarise_deeds(const struct step *step, struct summary *summary)
{
    struct graph *graph = step->graph;
    bool acts = step->kind == STEP_STORE ? step->place && !step->place->is_in_frame
                                         : step->is_statement || step->model;
    if (!acts || has_route(graph->entry, (struct route){.goal = graph->exit, .avoided = step}))
        return;
    g_autoptr(GArray) armings = armings_by(step);
    for (guint i = 0; i < armings->len; i++) {
        const struct arming *arming = &g_array_index(armings, struct arming, i);
        struct clause clause = clause_of(EFFECT_ARM, path_of_place(graph, arming->timer));
        clause.holder = path_of_term(graph, &arming->clock);
        clause.kinds |=
            clause.holder && clause.holder[0] == '@' && is_time(&arming->clock) ? EFFECT_CLOCK : 0;
        clause.is_certain = true;
        if (clause.object && (clause.holder || !arming->clock.place))
            summary_add(graph->arena, summary, clause);
    }
    g_autoptr(GArray) starts = starts_by(step);
    for (guint i = 0; i < starts->len; i++) {
        const struct start *start = &g_array_index(starts, struct start, i);
        struct clause clause = clause_of(EFFECT_RESET, path_of_place(graph, start->place));
        clause.value = start->value;
        clause.is_certain = true;
        if (clause.object && comes_from_arguments(start) && is_lasting_deed(step, start->place))
            summary_add(graph->arena, summary, clause);
    }
}

/* As `if (now() - *last >= period) { *last = now(); return true; }` does, a timer may arm itself once it is
 * due. */
static bool moves_own_timer(const struct step *store)
{
    const struct edge *edge = store->incoming;
    while (edge && !edge->next_incoming && edge->from->kind != STEP_BRANCH)
        edge = edge->from->incoming;
    struct timer_test test;
    return edge && !edge->next_incoming && find_timer_test(edge->from, &test) && test.timer &&
           test.timer->place == store->place && (edge->kind == EDGE_TRUE) == test.when_expired;
}

/* What names only absent things, as the heading of a critical section does, writes nothing of the project's.
 */
static bool is_unread_deed(const struct step *step)
{
    for (uint32_t i = 0; step->kind == STEP_OPAQUE && i < step->argument_count; i++) {
        if (!argument_target(step, i) || !argument_target(step, i)->root->is_invalid)
            return true;
    }
    return false;
}

static bool changes_nothing(const struct graph *graph)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->is_reachable && (is_unread_deed(step) || step->kind == STEP_POLL ||
                                   (step->kind == STEP_STORE && !(step->place && step->place->is_in_frame) &&
                                    !moves_own_timer(step))))
            return false;
    }
    FOR_EACH(const struct step *, step, graph->steps) {
        for (uint32_t i = 0; step->is_reachable && i < step->argument_count; i++) {
            const struct place *target = argument_target(step, i);
            if (target && !target->is_in_frame && !step_has_model(step, EFFECT_TERM | EFFECT_EXPIRY) &&
                (call_effects_on(step, target) & EFFECTS_THAT_REPLACE))
                return false;
        }
    }
    return true;
}

/* The constant that an edge leads to the return of, with no further test. */
static bool returns_constant(const struct edge *edge, int64_t *number)
{
    const struct step *step = end_of_straight_run(edge->to);
    return step->kind == STEP_RETURN && is_constant(step->value, number);
}

struct decisions {
    const struct step *result,
        *branch; /* the last return that gives no constant, and the last statement's test */
    guint results, branches;
    bool may_give_true; /* by a constant */
};

static struct decisions decisions_in(const struct graph *graph)
{
    struct decisions found = {0};
    FOR_EACH(const struct step *, step, graph->steps) {
        int64_t number = 0;
        if (step->is_reachable && step->kind == STEP_RETURN && is_constant(step->value, &number)) {
            found.may_give_true |= number != 0;
        } else if (step->is_reachable && step->kind == STEP_RETURN) {
            found.result = step;
            found.results++;
        } else if (step->is_reachable && step->kind == STEP_BRANCH &&
                   !node_ancestor(step->node, NODE_RETURN) && !node_ancestor(step->node, NODE_DECLARE)) {
            found.branch = step;
            found.branches++;
        }
    }
    return found;
}

static bool is_clock_alone(struct formula formula)
{
    const struct term *present = formula.is_test ? NULL : present_in(formula);
    FOR_EACH_TERM(term, formula) {
        if (!present || term->place != present->place || term->sign <= 0)
            return false;
    }
    return present && !present->place->is_in_frame;
}

static bool has_unset_local(struct formula formula)
{
    FOR_EACH_TERM(term, formula) {
        if (term->place && term->place->is_in_frame && term->place->root->storage == STORAGE_LOCAL)
            return true;
    }
    return false;
}

/* If the result is no sum and no test of one, each term has the sign 0. */
static struct formula formula_of_result(const struct graph *graph, bool *is_opposite)
{
    struct decisions found = decisions_in(graph);
    struct formula sum = {0};
    int64_t if_true = 1;
    int64_t if_false = 0;
    bool is_told_by_branch =
        found.results == 0 && found.branches == 1 && found.branch->edges->kind == EDGE_TRUE &&
        returns_constant(found.branch->edges, &if_true) &&
        returns_constant(found.branch->edges->next, &if_false) && (if_true == 0) != (if_false == 0);
    if (is_told_by_branch || found.results == 1) {
        struct formula formula = formula_of(graph, (is_told_by_branch ? found.branch : found.result)->value);
        *is_opposite = is_told_by_branch && if_true == 0;
        /* A clock may give a constant if it fails. */
        if (!has_unset_local(formula) &&
            (is_told_by_branch ? formula.is_test : found.branches == 0 || is_clock_alone(formula)))
            return formula;
        /* As `if (!timer->is_running) return false;` does, the other tests may only say no. */
        if (!has_unset_local(formula) && formula.is_test && !found.may_give_true &&
            turns_true_in_time(formula, 0, 1))
            sum = formula;
    }
    struct formula formula = sum.terms ? sum : formula_of(graph, NULL);
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->is_reachable && step->kind != STEP_CALL &&
            (!sum.terms || (step->kind == STEP_BRANCH && !node_ancestor(step->node, NODE_RETURN))))
            add_to_formula(&formula, step->value);
    }
    return formula;
}

/* A call that no term comes from may change what the terms read. */
static bool calls_more_than(const struct graph *graph, struct formula formula)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        bool is_other = step->kind == STEP_CALL && step->is_reachable && !step->user && step->edges;
        FOR_EACH_TERM(term, formula)
            is_other &= term->step != step;
        if (is_other)
            return true;
    }
    return false;
}

static void add_term_clause(const struct graph *graph, struct summary *summary, const struct term *term,
                            struct clause clause, bool is_present)
{
    const struct place *place = term->place;
    if (place && place->is_in_frame && (place->root->storage == STORAGE_LOCAL || place->type->target))
        return;
    const char *path = path_of_term(graph, term);
    bool is_clock = is_present && term->kind != TERM_TIMER && path && path[0] == '@';
    clause.kinds = term->kind == TERM_TIMER ? EFFECT_EXPIRY : EFFECT_TERM;
    clause.object = term->kind == TERM_READING ? NULL : path;
    clause.holder = is_clock ? path : NULL;
    clause.kinds |= is_clock && is_time(term) ? EFFECT_CLOCK : 0;
    clause.kinds |= term->is_volatile || !clause.object ? EFFECT_USE : 0;
    clause.value = range_of(term->sign);
    summary_add(graph->arena, summary, clause);
}

static void summarise_result(const struct graph *graph, struct summary *summary)
{
    const struct type *result = graph->function->result;
    if (!result || result->kind == TYPE_VOID || !changes_nothing(graph))
        return;
    bool is_opposite = false;
    struct formula formula = formula_of_result(graph, &is_opposite);
    const struct term *present = present_in(formula);
    bool is_clock = is_clock_alone(formula);
    struct clause clause = clause_of(is_clock && is_time(present) ? EFFECT_CLOCK : 0, NULL);
    clause.is_certain = true;
    /* This is what stays of it where each board has its own definition. */
    if (graph->function->parameter_count == 0)
        summary_add(graph->arena, summary, clause);
    /* Such a function may read a hardware counter, so it is best known by its name. */
    bool is_reading = graph->function->parameter_count == 0 && !present && !formula.is_test;
    FOR_EACH_TERM(term, formula) {
        if (is_reading && (term->kind != TERM_PLACE || term->is_volatile))
            return;
    }
    clause.result = !formula.is_test ? any_value : is_opposite ? range_of(0) : range_without(0);
    FOR_EACH_TERM(term, formula)
        add_term_clause(graph, summary, term, clause, present && term->place == present->place);
    if (!is_clock && calls_more_than(graph, formula))
        add_term_clause(graph, summary, &(struct term){.kind = TERM_UNKNOWN}, clause, false);
}

void summarise_formulas(struct graph *graph, struct summary *summary)
{
    guint provisional = provisional_answers(graph->program);
    struct summary *draft = summary_new(graph->arena);
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->is_reachable)
            summarise_deeds(step, draft);
    }
    summarise_result(graph, draft);
    /* The signs in a recursive sum need not come to a fixed point. */
    if (provisional_answers(graph->program) == provisional)
        *summary = *draft;
}
