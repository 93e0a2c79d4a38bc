#include "ir/facts.h"

#include "base/each.h"

#include <string.h>

/* `place operation constant` */
struct test {
    const struct place *place;
    enum operation operation;
    int64_t constant;
};

enum operation negated(enum operation comparison)
{
    static const enum operation opposites[] = {
        [OPERATION_EQUAL] = OPERATION_NOT_EQUAL,    [OPERATION_NOT_EQUAL] = OPERATION_EQUAL,
        [OPERATION_LESS] = OPERATION_GREATER_EQUAL, [OPERATION_GREATER_EQUAL] = OPERATION_LESS,
        [OPERATION_GREATER] = OPERATION_LESS_EQUAL, [OPERATION_LESS_EQUAL] = OPERATION_GREATER};
    return opposites[comparison];
}

static enum operation mirrored(enum operation operation)
{
    static const enum operation mirrors[] = {
        [OPERATION_EQUAL] = OPERATION_EQUAL,  [OPERATION_NOT_EQUAL] = OPERATION_NOT_EQUAL,
        [OPERATION_LESS] = OPERATION_GREATER, [OPERATION_LESS_EQUAL] = OPERATION_GREATER_EQUAL,
        [OPERATION_GREATER] = OPERATION_LESS, [OPERATION_GREATER_EQUAL] = OPERATION_LESS_EQUAL};
    return mirrors[operation];
}

static const struct place *trackable_place(const struct value *value)
{
    const struct place *place = value ? value->place : NULL;
    return place && place->is_exact && !place->type->is_volatile ? place : NULL;
}

static struct test test_of(const struct value *condition)
{
    struct test test = {.operation = OPERATION_NOT_EQUAL};
    if (!is_comparison(condition)) {
        test.place = trackable_place(condition);
    } else if (is_constant(condition->operands[1], &test.constant)) {
        test.place = trackable_place(condition->operands[0]);
        test.operation = condition->operation;
    } else if (is_constant(condition->operands[0], &test.constant)) {
        test.place = trackable_place(condition->operands[1]);
        test.operation = mirrored(condition->operation);
    }
    return test;
}

const struct place *place_tested_at(const struct step *step)
{
    if (step->kind == STEP_BRANCH && step->value)
        return test_of(step->value).place;
    return step->kind == STEP_RETURN ? trackable_place(step->value) : NULL;
}

/* False if no value of the range passes. */
static bool narrow(struct range *range, enum operation operation, int64_t constant)
{
    if (constant == INT64_MIN || constant == INT64_MAX)
        return true;
    struct range passing = operation == OPERATION_NOT_EQUAL ? range_without(constant) : range_of(constant);
    if (operation == OPERATION_GREATER || operation == OPERATION_GREATER_EQUAL)
        passing = range_between(constant + (operation == OPERATION_GREATER), INT64_MAX);
    else if (operation == OPERATION_LESS || operation == OPERATION_LESS_EQUAL)
        passing = range_between(INT64_MIN, constant - (operation == OPERATION_LESS));
    return range_narrow(range, passing);
}

struct range facts_range(const struct facts *facts, const struct place *place)
{
    for (uint32_t i = 0; i < facts->count; i++) {
        if (facts->list[i].place == place)
            return facts->list[i].range;
    }
    return any_value;
}

static void forget(struct facts *facts, uint32_t index)
{
    facts->count--;
    memmove(&facts->list[index], &facts->list[index + 1], (facts->count - index) * sizeof(struct fact));
}

void facts_set(struct facts *facts, const struct place *place, struct range range)
{
    for (uint32_t i = facts->count; i-- > 0;) {
        if (facts->list[i].place == place)
            forget(facts, i);
    }
    if (!place || range_is_any(range))
        return;
    if (facts->count == MOST_FACTS)
        forget(facts, facts->list[0].place == facts->pinned);
    facts->list[facts->count++] = (struct fact){place, range, false};
}

static struct range truth_of(struct range left, enum operation operation, int64_t constant)
{
    struct range otherwise = left;
    return range_between(!narrow(&otherwise, negated(operation), constant),
                         narrow(&left, operation, constant));
}

static bool is_small(struct range range)
{
    return range_is_exact(range) && range.low > INT32_MIN && range.low < INT32_MAX;
}

static struct range evaluate_arithmetic(const struct value *value, struct range left, struct range right)
{
    if (!is_small(left) || !is_small(right))
        return any_value;
    if (value->operation == OPERATION_ADD || value->operation == OPERATION_SUBTRACT)
        return value->type->kind == TYPE_POINTER
                   ? any_value
                   : range_of(value->operation == OPERATION_ADD ? left.low + right.low
                                                                : left.low - right.low);
    if (value->operation == OPERATION_MULTIPLY)
        return range_of(left.low * right.low);
    /* Between floats, a smaller quotient would not be zero. */
    if (g_strcmp0(value->name, "/") == 0 && right.low > 0 && (left.low == 0 || left.low >= right.low))
        return range_of(left.low / right.low);
    if (g_strcmp0(value->name, "%") == 0 && right.low > 0)
        return range_of(left.low % right.low);
    return g_strcmp0(value->name, "&") == 0 ? range_of(left.low & right.low) : any_value;
}

static struct range evaluate_operation(const struct facts *facts, const struct value *value)
{
    struct range left = facts_evaluate(facts, value->operands[0]);
    if (value->count == 1)
        return value->operation == OPERATION_NOT ? truth_of(left, OPERATION_EQUAL, 0) : any_value;
    struct range right = facts_evaluate(facts, value->operands[1]);
    if (value->operation == OPERATION_AND || value->operation == OPERATION_OR) {
        left = truth_of(left, OPERATION_NOT_EQUAL, 0);
        right = truth_of(right, OPERATION_NOT_EQUAL, 0);
        return value->operation == OPERATION_AND
                   ? range_between(left.low & right.low, left.high & right.high)
                   : range_between(left.low | right.low, left.high | right.high);
    }
    if (!is_comparison(value))
        return evaluate_arithmetic(value, left, right);
    if (range_is_exact(right))
        return truth_of(left, value->operation, right.low);
    return range_is_exact(left) ? truth_of(right, mirrored(value->operation), left.low) : range_between(0, 1);
}

struct range facts_evaluate(const struct facts *facts, const struct value *value)
{
    switch (value ? value->kind : VALUE_UNKNOWN) {
    case VALUE_CONSTANT:
        return range_of(value->number);
    case VALUE_RESULT:
        return value->step == facts->call ? facts->result : any_value;
    case VALUE_ADDRESS:
    case VALUE_UNNAMED:
        return range_between(1, INT64_MAX);
    case VALUE_LOAD:
        if (value->assigned && value->assigned->kind == VALUE_RESULT && value->assigned->step == facts->call)
            return facts->result;
        return facts_range(facts, trackable_place(value));
    case VALUE_OPERATION:
        return evaluate_operation(facts, value);
    case VALUE_CHOICE: {
        struct range truth = truth_of(facts_evaluate(facts, value->operands[0]), OPERATION_NOT_EQUAL, 0);
        if (range_is_exact(truth))
            return facts_evaluate(facts, value->operands[truth.low ? 1 : 2]);
        return range_hull(facts_evaluate(facts, value->operands[1]),
                          facts_evaluate(facts, value->operands[2]));
    }
    default:
        return any_value;
    }
}

bool facts_imply(const struct facts *a, const struct facts *b)
{
    for (uint32_t i = 0; i < b->count; i++) {
        if (!range_is_within(facts_range(a, b->list[i].place), b->list[i].range))
            return false;
    }
    return !b->call || (a->call == b->call && range_is_within(a->result, b->result));
}

static bool is_changed_by(const struct place *place, const struct place *changed)
{
    if (place->root)
        return place_depends_on(place, changed) || places_overlap(place, changed);
    FOR_EACH(const struct place *, operand, ((const struct condition *)place)->operands) {
        if (is_changed_by(operand, changed))
            return true;
    }
    return false;
}

static void forget_changed(struct facts *facts, const struct place *changed)
{
    for (uint32_t i = facts->count; i-- > 0;) {
        if (is_changed_by(facts->list[i].place, changed))
            forget(facts, i);
    }
}

/* A counter is only known to grow or to shrink, so that its loop comes to a fixed point at once. */
static struct range stored_range(const struct facts *facts, const struct step *store)
{
    const struct value *value = store->value;
    int64_t change = 0;
    if (facts->counts_laps || !value || value->kind != VALUE_OPERATION || value->count != 2 ||
        (value->operation != OPERATION_ADD && value->operation != OPERATION_SUBTRACT) ||
        value->operands[0]->place != store->place)
        return facts_evaluate(facts, value);
    if (!is_constant(value->operands[1], &change) || !is_small(range_of(change)) ||
        store->place->type->kind != TYPE_SCALAR)
        return any_value;
    change = value->operation == OPERATION_ADD ? change : -change;
    struct range old = facts_range(facts, store->place);
    if (change > 0)
        return is_small(range_of(old.low)) ? range_between(old.low + change, INT64_MAX) : any_value;
    /* `timeout--` is tested for the zero that it had. */
    if (range_is_within(old, range_of(0)))
        return range_of(change);
    return is_small(range_of(old.high)) && old.high + change >= 0
               ? range_between(INT64_MIN, old.high + change)
               : any_value;
}

static bool is_followed(const struct facts *facts, const struct graph *graph, const struct place *place)
{
    return place && (place == facts->pinned || g_hash_table_contains(graph->tested, place));
}

/*
 * A call is taken to change only what it is given, and the global in `failed = 0; check(); if (failed)`.
 * Where that is wrong, a path is missed, not invented.
 */
void facts_apply_step(struct facts *facts, const struct step *step)
{
    for (uint32_t i = facts->count; step->kind == STEP_CALL && i-- > 0;) {
        if (facts->list[i].is_for_callees)
            forget(facts, i);
    }
    for (uint32_t i = 0; facts->count > 0 && i < step->argument_count; i++)
        forget_changed(facts, step->arguments[i]->target);
    if (step->kind != STEP_STORE && step->kind != STEP_DECLARE && step->kind != STEP_POLL)
        return;
    bool is_wanted = is_followed(facts, step->graph, step->place) && step->place->is_exact &&
                     !step->place->type->is_volatile;
    struct range range = is_wanted ? stored_range(facts, step) : any_value;
    forget_changed(facts, step->place);
    facts_set(facts, step->place, range);
    if (!range_is_any(range))
        facts->list[facts->count - 1].is_for_callees =
            step->place->root->storage == STORAGE_GLOBAL && step->place != facts->pinned &&
            !g_hash_table_contains(step->graph->steady, step->place);
}

static bool pass_test(struct facts *facts, const struct graph *graph, struct test test)
{
    struct range range = facts_range(facts, test.place);
    if (!narrow(&range, test.operation, test.constant))
        return false;
    if (is_followed(facts, graph, test.place))
        facts_set(facts, test.place, range);
    return true;
}

static bool take_condition(struct facts *facts, const struct edge *edge)
{
    const struct graph *graph = edge->from->graph;
    const struct value *condition = edge->from->value;
    bool is_true = edge->kind == EDGE_TRUE;
    struct range value = facts_evaluate(facts, condition);
    if (!narrow(&value, is_true ? OPERATION_NOT_EQUAL : OPERATION_EQUAL, 0))
        return false;
    struct test test = test_of(condition);
    const struct condition *repeated = g_hash_table_lookup(graph->conditions, condition);
    if (repeated) {
        bool is_opposite = repeated->first->operation != condition->operation;
        test = (struct test){&repeated->truth, is_opposite ? OPERATION_EQUAL : OPERATION_NOT_EQUAL, 0};
    }
    test.operation = is_true ? test.operation : negated(test.operation);
    return pass_test(facts, graph, test);
}

static bool take_case(struct facts *facts, const struct edge *edge)
{
    struct range value = facts_evaluate(facts, edge->from->value);
    if (range_is_exact(edge->values)) {
        struct test test = {trackable_place(edge->from->value), OPERATION_EQUAL, edge->values.low};
        return range_has(value, test.constant) && pass_test(facts, edge->from->graph, test);
    }
    FOR_EACH_EDGE(other, edge->from) {
        if (range_is_exact(other->values) && !narrow(&value, OPERATION_NOT_EQUAL, other->values.low))
            return false;
    }
    return true;
}

bool facts_apply_edge(struct facts *facts, const struct edge *edge)
{
    if ((edge->kind == EDGE_TRUE || edge->kind == EDGE_FALSE) && !take_condition(facts, edge))
        return false;
    if ((edge->kind == EDGE_CASE || edge->kind == EDGE_DEFAULT) && !take_case(facts, edge))
        return false;
    /* Other code runs during a suspension, and a loop may be waiting for it. */
    bool goes_back = edge->to->index <= edge->from->index && edge->kind != EDGE_LEAVE;
    for (uint32_t i = facts->count; goes_back && i-- > 0;) {
        const struct place *place = facts->list[i].place;
        if (place->is_in_frame
                ? edge->kind == EDGE_RESUME
                : place != facts->pinned && !g_hash_table_contains(edge->from->graph->steady, place))
            forget(facts, i);
    }
    return true;
}
