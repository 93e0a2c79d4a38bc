#include "flow/facts.h"

#include "base/each.h"

#include <string.h>

static const struct range anything = {INT64_MIN, INT64_MAX, 0, false};

/* `place operation constant` */
struct test {
    const struct place *place;
    enum operation operation;
    int64_t constant;
};

static struct range exactly(int64_t value)
{
    return (struct range){value, value, 0, false};
}

bool is_comparison(const struct node *node)
{
    return node->kind == NODE_BINARY && node->operation >= OPERATION_EQUAL &&
           node->operation <= OPERATION_GREATER_EQUAL;
}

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

static const struct place *trackable_place(const struct graph *graph, const struct node *node)
{
    node = strip_casts(node);
    if (node && node->kind == NODE_ASSIGN && node->operation == OPERATION_NONE)
        node = node->children[0];
    const struct place *place = place_of(graph->places, node);
    return place && place->is_exact && !place->type->is_volatile && place->type->kind != TYPE_ARRAY ? place
                                                                                                    : NULL;
}

static struct test test_of(const struct graph *graph, const struct node *condition)
{
    struct test test = {.operation = OPERATION_NOT_EQUAL};
    if (!is_comparison(condition)) {
        test.place = trackable_place(graph, condition);
    } else if (constant_value(condition->children[1], &test.constant)) {
        test.place = trackable_place(graph, condition->children[0]);
        test.operation = condition->operation;
    } else if (constant_value(condition->children[0], &test.constant)) {
        test.place = trackable_place(graph, condition->children[1]);
        test.operation = mirrored(condition->operation);
    }
    return test;
}

const struct place *place_tested_at(const struct graph *graph, const struct step *step)
{
    if (step->kind == STEP_BRANCH && step->value)
        return test_of(graph, strip_casts(step->value)).place;
    return step->kind == STEP_RETURN ? trackable_place(graph, step->value) : NULL;
}

/* False if no value of the range passes. */
static bool narrow(struct range *range, enum operation operation, int64_t constant)
{
    if (constant == INT64_MIN || constant == INT64_MAX)
        return true;
    if (operation == OPERATION_NOT_EQUAL) {
        if (range->has_gap && range->gap == constant)
            return true;
        range->gap = constant;
        range->has_gap = true;
    }
    if (operation == OPERATION_EQUAL || operation == OPERATION_GREATER ||
        operation == OPERATION_GREATER_EQUAL)
        range->low = MAX(range->low, constant + (operation == OPERATION_GREATER));
    if (operation == OPERATION_EQUAL || operation == OPERATION_LESS || operation == OPERATION_LESS_EQUAL)
        range->high = MIN(range->high, constant - (operation == OPERATION_LESS));
    if (range->has_gap && range->gap == range->low)
        range->low++;
    else if (range->has_gap && range->gap == range->high)
        range->high--;
    range->has_gap &= range->gap > range->low && range->gap < range->high;
    return range->low <= range->high;
}

static struct range known_range(const struct facts *facts, const struct place *place)
{
    for (uint32_t i = 0; i < facts->count; i++) {
        if (facts->list[i].place == place)
            return facts->list[i].range;
    }
    return anything;
}

static void forget(struct facts *facts, uint32_t index)
{
    facts->count--;
    memmove(&facts->list[index], &facts->list[index + 1], (facts->count - index) * sizeof(struct fact));
}

static bool is_anything(struct range range)
{
    return range.low == INT64_MIN && range.high == INT64_MAX && !range.has_gap;
}

static void learn(struct facts *facts, const struct place *place, struct range range)
{
    for (uint32_t i = facts->count; i-- > 0;) {
        if (facts->list[i].place == place)
            forget(facts, i);
    }
    if (is_anything(range))
        return;
    if (facts->count == MOST_FACTS)
        forget(facts, 0);
    facts->list[facts->count++] = (struct fact){place, range};
}

void facts_set(struct facts *facts, const struct place *place, int64_t value)
{
    learn(facts, place, exactly(value));
}

bool facts_show(const struct facts *facts, const struct place *place, int64_t value)
{
    struct range range = known_range(facts, place);
    return range.low == value && range.high == value;
}

bool facts_bound(const struct facts *facts, const struct place *place)
{
    return !is_anything(known_range(facts, place));
}

static struct range truth_of(struct range left, enum operation operation, int64_t constant)
{
    struct range otherwise = left;
    return (struct range){!narrow(&otherwise, negated(operation), constant),
                          narrow(&left, operation, constant), 0, false};
}

static struct range evaluate_comparison(const struct facts *facts, const struct graph *graph,
                                        const struct node *node)
{
    struct range left = facts_evaluate(facts, graph, node->children[0]);
    struct range right = facts_evaluate(facts, graph, node->children[1]);
    if (right.low == right.high)
        return truth_of(left, node->operation, right.low);
    if (left.low == left.high)
        return truth_of(right, mirrored(node->operation), left.low);
    return (struct range){0, 1, 0, false};
}

static struct range evaluate_choice(const struct facts *facts, const struct graph *graph,
                                    const struct node *node)
{
    struct range truth = truth_of(facts_evaluate(facts, graph, node->children[0]), OPERATION_NOT_EQUAL, 0);
    struct range on_true = facts_evaluate(facts, graph, node->children[1]);
    struct range on_false = facts_evaluate(facts, graph, node->children[2]);
    if (truth.low == truth.high)
        return truth.low ? on_true : on_false;
    return (struct range){MIN(on_true.low, on_false.low), MAX(on_true.high, on_false.high), 0, false};
}

struct range facts_evaluate(const struct facts *facts, const struct graph *graph,
                            const struct node *expression)
{
    const struct node *node = strip_casts(expression);
    int64_t value = 0;
    if (constant_value(node, &value))
        return exactly(value);
    if (!node)
        return anything;
    if (node == facts->call)
        return exactly(facts->result);
    if (node->kind == NODE_ASSIGN && node->operation == OPERATION_NONE &&
        strip_casts(node->children[1]) == facts->call)
        return exactly(facts->result);
    if (node->kind == NODE_ADDRESS)
        return (struct range){1, INT64_MAX, 0, false};
    if (node->kind == NODE_BINARY && node->operation == OPERATION_COMMA)
        return facts_evaluate(facts, graph, node->children[1]);
    if (is_comparison(node))
        return evaluate_comparison(facts, graph, node);
    if (node->kind == NODE_CONDITIONAL)
        return evaluate_choice(facts, graph, node);
    if (node->kind == NODE_UNARY && node->operation == OPERATION_NOT)
        return truth_of(facts_evaluate(facts, graph, node->children[0]), OPERATION_EQUAL, 0);
    return facts->count > 0 ? known_range(facts, trackable_place(graph, node)) : anything;
}

bool facts_imply(const struct facts *a, const struct facts *b)
{
    for (uint32_t i = 0; i < b->count; i++) {
        struct range wide = b->list[i].range;
        struct range tight = known_range(a, b->list[i].place);
        if (tight.low < wide.low || tight.high > wide.high ||
            (wide.has_gap && narrow(&tight, OPERATION_EQUAL, wide.gap)))
            return false;
    }
    return true;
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

/* A call is taken to change only what it is given: where that is wrong, a path is missed, not invented. */
void facts_apply_step(struct facts *facts, const struct graph *graph, const struct step *step)
{
    if (step->kind == STEP_CALL) {
        for (uint32_t i = 0; facts->count > 0 && i < call_argument_count(step->node); i++)
            forget_changed(facts, place_pointed_to(graph->places, call_argument(step->node, i)));
    } else if (step->kind == STEP_WRITE || step->kind == STEP_DECLARE || step->kind == STEP_POLL) {
        bool is_wanted = g_hash_table_contains(graph->tested, step->place);
        struct range range = is_wanted ? facts_evaluate(facts, graph, stored_value(step)) : anything;
        forget_changed(facts, step->place);
        if (is_wanted && step->place->is_exact && !step->place->type->is_volatile)
            learn(facts, step->place, range);
    }
}

static bool pass_test(struct facts *facts, const struct graph *graph, struct test test)
{
    struct range range = known_range(facts, test.place);
    if (!narrow(&range, test.operation, test.constant))
        return false;
    if (g_hash_table_contains(graph->tested, test.place))
        learn(facts, test.place, range);
    return true;
}

static bool take_condition(struct facts *facts, const struct graph *graph, const struct edge *edge)
{
    bool is_true = edge->kind == EDGE_TRUE;
    struct range value = facts_evaluate(facts, graph, edge->from->value);
    if (!narrow(&value, is_true ? OPERATION_NOT_EQUAL : OPERATION_EQUAL, 0))
        return false;
    struct test test = test_of(graph, edge->from->value);
    const struct condition *repeated = g_hash_table_lookup(graph->conditions, edge->from->value);
    if (repeated) {
        bool is_opposite = repeated->first->operation != edge->from->value->operation;
        test = (struct test){&repeated->truth, is_opposite ? OPERATION_EQUAL : OPERATION_NOT_EQUAL, 0};
    }
    test.operation = is_true ? test.operation : negated(test.operation);
    return !test.place || pass_test(facts, graph, test);
}

static bool has_value(const struct edge *edge)
{
    return edge->kind == EDGE_CASE && (edge->label->flags & FLAG_CONSTANT);
}

static bool take_case(struct facts *facts, const struct graph *graph, const struct edge *edge)
{
    struct range value = facts_evaluate(facts, graph, edge->from->value);
    if (has_value(edge)) {
        struct test test = {trackable_place(graph, edge->from->value), OPERATION_EQUAL, edge->label->value};
        return narrow(&value, OPERATION_EQUAL, test.constant) &&
               (!test.place || pass_test(facts, graph, test));
    }
    FOR_EACH_EDGE(other, edge->from) {
        if (has_value(other) && !narrow(&value, OPERATION_NOT_EQUAL, other->label->value))
            return false;
    }
    return true;
}

bool facts_apply_edge(struct facts *facts, const struct graph *graph, const struct edge *edge)
{
    if ((edge->kind == EDGE_TRUE || edge->kind == EDGE_FALSE) && !take_condition(facts, graph, edge))
        return false;
    if ((edge->kind == EDGE_CASE || edge->kind == EDGE_DEFAULT) && !take_case(facts, graph, edge))
        return false;
    /* Other code runs during a suspension, and a loop may be waiting for it. */
    bool goes_back = edge->to->index <= edge->from->index && edge->kind != EDGE_LEAVE;
    for (uint32_t i = facts->count; goes_back && i-- > 0;) {
        const struct place *place = facts->list[i].place;
        if (place->is_in_frame ? edge->kind == EDGE_RESUME : !g_hash_table_contains(graph->steady, place))
            forget(facts, i);
    }
    return true;
}
