#include "analysis/timers.h"

#include "analysis/writes.h"
#include "base/each.h"

enum { MOST_TERMS = 8, LONGEST_CHAIN = 4, NARROWEST_CLOCK = 4 };

/* A load or a call that is added to a sum, or taken from it. */
struct term {
    const struct value *value;
    const struct step *store; /* of the local through which it came, or NULL */
    bool is_added;
};

struct sum {
    struct term terms[MOST_TERMS];
    uint32_t count;
    bool is_unclear;
};

static bool is_scaling(const struct value *value)
{
    return value->operation == OPERATION_MULTIPLY || g_strcmp0(value->name, "/") == 0;
}

static void add_terms(struct sum *sum, struct term term, unsigned chain)
{
    const struct value *value = term.value;
    if (is_constant(value, NULL) || value->kind == VALUE_LITERAL)
        return;
    const struct step *store = chain > 0 ? sole_store(value) : NULL;
    if (store) {
        add_terms(sum, (struct term){store->value, term.store ? term.store : store, term.is_added},
                  chain - 1);
    } else if (value->kind == VALUE_OPERATION && value->count == 2 &&
               (value->operation == OPERATION_ADD || value->operation == OPERATION_SUBTRACT ||
                is_scaling(value))) {
        bool keeps_sign = value->operation != OPERATION_SUBTRACT;
        add_terms(sum, (struct term){value->operands[0], term.store, term.is_added}, chain);
        add_terms(sum, (struct term){value->operands[1], term.store, term.is_added == keeps_sign}, chain);
    } else if (sum->count < MOST_TERMS && (value->place || value->kind == VALUE_RESULT) && value->step) {
        sum->terms[sum->count++] = term;
    } else {
        sum->is_unclear = true;
    }
}

/* What might be a clock: a function that is given nothing, a global number, or one that the caller brings. */
static const struct place *clock_read_by(const struct value *value)
{
    const struct step *step = value->step;
    if (value->kind == VALUE_RESULT) {
        bool is_reading = step->name && (step->argument_count == 0 || step_has_model(step, EFFECT_CLOCK));
        return is_reading ? place_of_global(step->graph->places, step->name, NULL) : NULL;
    }
    const struct place *place = value->place;
    enum storage storage = place->root->storage;
    return place->depth == 0 && value->type->kind == TYPE_SCALAR &&
                   (storage == STORAGE_GLOBAL || storage == STORAGE_PARAMETER)
               ? place
               : NULL;
}

static bool is_wide_enough(const struct type *type)
{
    return type->size > NARROWEST_CLOCK || (type->size == NARROWEST_CLOCK && type->is_unsigned);
}

static bool only_counts_up(const struct value *global)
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

static bool is_time(const struct value *reading)
{
    if (reading->kind == VALUE_LOAD)
        return reading->place->is_in_frame ? is_wide_enough(reading->type) : only_counts_up(reading);
    const struct summary *summary = callee_summary(reading->step, (struct question){.topic = TOPIC_TIME});
    return summary ? summary->kinds & EFFECT_CLOCK : is_wide_enough(reading->type);
}

bool measures_time(const struct timer_test *test)
{
    return test->source ? is_time(test->source) : test->is_clock_sure;
}

static bool is_set_by_function(const struct value *value)
{
    const GPtrArray *steps = steps_of_root(value->step->graph, value->place->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step->kind == STEP_STORE && step->place == value->place)
            return true;
    }
    return false;
}

/* Of two readings of one clock, the present is the later; or, if they are one, the nearer to the reading. */
static bool is_likelier_clock(const struct term *a, const struct term *b)
{
    if (clock_read_by(a->value) != clock_read_by(b->value))
        return a->value->kind != b->value->kind ? a->value->kind == VALUE_RESULT
                                                : a->value->type->is_volatile;
    if (a->value->step != b->value->step)
        return a->value->step->index > b->value->step->index;
    return a->store && b->store && a->store->index < b->store->index;
}

static const struct term *present_in(const struct sum *sum)
{
    const struct term *present = NULL;
    for (const struct term *term = sum->terms; !sum->is_unclear && term < sum->terms + sum->count; term++) {
        if (clock_read_by(term->value) &&
            (term->value->kind == VALUE_RESULT || !is_set_by_function(term->value)) &&
            (!present || is_likelier_clock(term, present)))
            present = term;
    }
    return present;
}

static void add_part(struct timer_test *test, const struct place *part)
{
    if (part && !part->is_in_frame && test->part_count < MOST_TIMER_PARTS)
        test->parts[test->part_count++] = part;
}

static bool read_comparison(const struct value *comparison, struct timer_test *test)
{
    bool is_greater =
        comparison->operation == OPERATION_GREATER || comparison->operation == OPERATION_GREATER_EQUAL;
    struct sum sum = {0};
    add_terms(&sum, (struct term){comparison->operands[0], NULL, is_greater}, LONGEST_CHAIN);
    add_terms(&sum, (struct term){comparison->operands[1], NULL, !is_greater}, LONGEST_CHAIN);
    const struct term *present = present_in(&sum);
    if (!present)
        return false;
    test->clock = clock_read_by(present->value);
    test->source = present->value;
    test->when_expired = present->is_added;
    for (const struct term *term = sum.terms; term < sum.terms + sum.count; term++) {
        if (term->is_added == present->is_added)
            continue;
        if (clock_read_by(term->value) == test->clock) {
            test->setting = term->store;
        } else if (term->value->place && !term->value->place->is_in_frame) {
            add_part(test, term->value->place);
            test->step = term->value->step->index < test->step->index ? term->value->step : test->step;
        }
    }
    return test->part_count > 0 || test->setting;
}

static bool read_call(const struct step *call, struct timer_test *test)
{
    const GPtrArray *effects = effects_of(call, TOPIC_TIME);
    FOR_EACH(const struct effect *, effect, effects) {
        if (!(effect->kinds & EFFECT_EXPIRY))
            continue;
        add_part(test, effect->place);
        test->step = call;
        test->clock = effect->holder;
        test->is_clock_sure = !effect->clause->holder || (effect->kinds & EFFECT_CLOCK);
        test->when_expired = !range_has(effect->clause->result, 0);
    }
    return test->part_count > 0;
}

/* The operand of `!x`, `x == 0` or `x != 0`; else NULL. */
static const struct value *truth_tested_by(const struct value *value)
{
    int64_t number = 1;
    bool is_equality = value->operation == OPERATION_EQUAL || value->operation == OPERATION_NOT_EQUAL;
    return value->kind == VALUE_OPERATION &&
                   (value->operation == OPERATION_NOT ||
                    (is_equality && is_constant(value->operands[1], &number) && number == 0))
               ? value->operands[0]
               : NULL;
}

static bool read_test(const struct value *value, struct timer_test *test)
{
    const struct step *store = sole_store(value);
    const struct value *inner = store ? store->value : truth_tested_by(value);
    if (inner) {
        bool is_test = read_test(inner, test);
        test->when_expired = test->when_expired == (store || value->operation == OPERATION_NOT_EQUAL);
        return is_test;
    }
    if (value->kind == VALUE_RESULT)
        return read_call(value->step, test);
    return is_comparison(value) && value->operation >= OPERATION_LESS && read_comparison(value, test);
}

bool find_timer_test(const struct step *step, struct timer_test *test)
{
    *test = (struct timer_test){.step = step};
    return (step->kind == STEP_BRANCH || step->kind == STEP_RETURN) && step->value &&
           read_test(step->value, test);
}

/* The clock that a store adds into a lasting place, or NULL. */
static const struct place *clock_stored_by(const struct step *step)
{
    if (step->kind != STEP_STORE || !step->value || !step->place || step->place->is_in_frame ||
        advances(step, step->place))
        return NULL;
    struct sum sum = {0};
    add_terms(&sum, (struct term){step->value, NULL, true}, LONGEST_CHAIN);
    /* A delay that the caller hands in is no rival to a clock. */
    const struct place *clock = NULL;
    for (const struct term *term = sum.terms; term < sum.terms + sum.count; term++) {
        const struct place *read = clock_read_by(term->value);
        if (!term->is_added)
            return NULL;
        if (read && (!clock || clock->is_in_frame || term->value->kind == VALUE_RESULT))
            clock = read;
    }
    return clock;
}

static bool is_timer(const struct timer_test *test, const struct place *place, const struct place *clock)
{
    for (uint32_t i = 0; i < test->part_count; i++) {
        if (test->parts[i] == place && place->is_exact && test->clock == clock)
            return true;
    }
    return false;
}

bool arms_timer(const struct step *step, const struct timer_test *test)
{
    if (step->kind != STEP_CALL)
        return step == test->setting || (test->clock && is_timer(test, step->place, test->clock) &&
                                         clock_stored_by(step) == test->clock);
    bool may_write = false;
    for (uint32_t i = 0; i < test->part_count; i++)
        may_write |= (call_effects_on(step, test->parts[i]) & EFFECT_WRITE) != 0;
    const GPtrArray *effects = may_write ? effects_of(step, TOPIC_TIME) : NULL;
    for (guint i = 0; effects && i < effects->len; i++) {
        const struct effect *effect = effects->pdata[i];
        if ((effect->kinds & EFFECT_ARM) && effect->clause->is_certain &&
            is_timer(test, effect->place, effect->holder))
            return true;
    }
    return false;
}

const struct place *timer_object(const struct timer_test *test)
{
    const struct place *given = test->source ? NULL : argument_target(test->step, 0);
    return given && place_is_part_of(test->parts[0], given) && given->kind != PLACE_TARGET ? given
                                                                                           : test->parts[0];
}

static void add_clause(const struct graph *graph, struct summary *summary, struct clause clause,
                       const struct place *clock)
{
    clause.holder = path_of_place(graph, clock);
    clause.is_certain = true;
    if (clause.object && (clause.holder || !clock))
        summary_add(graph->arena, summary, clause);
}

static enum verdict find_exit_without(struct path *path, void *avoided)
{
    if (path->step == avoided)
        return END_PATH;
    return path->step == path->step->graph->exit ? END_WALK : WALK_ON;
}

static void summarise_arming(const struct step *step, struct summary *summary)
{
    const struct graph *graph = step->graph;
    const struct place *clock = clock_stored_by(step);
    bool may_arm = clock || (step->is_statement && find_effect(step, TOPIC_TIME, EFFECT_ARM));
    if (!may_arm || walk_after(graph->entry, (struct walk){.visit = find_exit_without, .data = (void *)step}))
        return;
    if (clock)
        add_clause(graph, summary, clause_of(EFFECT_ARM, path_of_place(graph, step->place)), clock);
    const GPtrArray *effects = effects_of(step, TOPIC_TIME);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & EFFECT_ARM) && effect->clause->is_certain)
            add_clause(graph, summary, clause_of(EFFECT_ARM, path_of_place(graph, effect->place)),
                       effect->holder);
    }
}

/* The constant that an edge leads straight to the return of. */
static bool returns_constant(const struct edge *edge, int64_t *number)
{
    const struct step *step = edge->to;
    while (step->kind == STEP_NOTHING && step->edges && step->edges->to->index > step->index)
        step = step->edges->to;
    return step->kind == STEP_RETURN && is_constant(step->value, number);
}

/* The one step that decides the result of a function which changes nothing; else NULL. */
static const struct step *sole_decision(const struct graph *graph)
{
    const struct step *decision = NULL;
    FOR_EACH(const struct step *, step, graph->steps) {
        bool decides =
            step->kind == STEP_BRANCH || (step->kind == STEP_RETURN && !is_constant(step->value, NULL));
        bool acts = step->kind == STEP_STORE
                        ? !step->place || !step->place->is_in_frame
                        : step->kind == STEP_OPAQUE || (step->is_statement && step->argument_count > 0);
        if (step->is_reachable && (acts || (decides && decision)))
            return NULL;
        decision = decides && step->is_reachable ? step : decision;
    }
    return decision;
}

static void summarise_expiry(const struct step *decision, struct summary *summary)
{
    struct timer_test test;
    int64_t if_true = 1;
    int64_t if_false = 0;
    if (!find_timer_test(decision, &test) || test.setting ||
        (decision->kind == STEP_BRANCH &&
         (decision->edges->kind != EDGE_TRUE || !returns_constant(decision->edges, &if_true) ||
          !returns_constant(decision->edges->next, &if_false) || (if_true == 0) == (if_false == 0))))
        return;
    struct clause clause = clause_of(EFFECT_EXPIRY | (measures_time(&test) ? EFFECT_CLOCK : 0), NULL);
    clause.result = (test.when_expired ? if_true : if_false) ? range_without(0) : range_of(0);
    for (uint32_t i = 0; i < test.part_count; i++) {
        clause.object = path_of_place(decision->graph, test.parts[i]);
        add_clause(decision->graph, summary, clause, test.clock);
    }
}

/* It may scale the time, or copy it with interrupts off. */
static void summarise_clock(const struct step *decision, struct summary *summary)
{
    struct sum sum = {0};
    if (decision->kind != STEP_RETURN || !decision->value || decision->graph->function->parameter_count > 0)
        return;
    add_terms(&sum, (struct term){decision->value, NULL, true}, LONGEST_CHAIN);
    const struct term *present = present_in(&sum);
    if (present && present->is_added && is_time(present->value))
        summary_add(decision->graph->arena, summary, clause_of(EFFECT_CLOCK, NULL));
}

void summarise_timers(struct graph *graph, struct summary *summary)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->is_reachable)
            summarise_arming(step, summary);
    }
    const struct step *decision = sole_decision(graph);
    if (decision) {
        summarise_expiry(decision, summary);
        summarise_clock(decision, summary);
    }
}
