#include "ir/facts.h"

#include "base/each.h"
#include "ir/conditions.h"
#include "ir/program.h"
#include "ir/widths.h"

#include <string.h>

/* `place operation constant` */
struct test {
    const struct value *load;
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

enum operation mirrored(enum operation operation)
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

static bool is_small(struct range range)
{
    return range.low > INT32_MIN && range.high < INT32_MAX;
}

static struct test test_of(const struct value *condition)
{
    struct test test = {.operation = OPERATION_NOT_EQUAL};
    const struct value *tested = condition;
    if (is_comparison(condition)) {
        bool is_mirrored = !is_constant(condition->operands[1], &test.constant);
        if (is_mirrored && !is_constant(condition->operands[0], &test.constant))
            return test;
        tested = condition->operands[is_mirrored];
        test.operation = is_mirrored ? mirrored(condition->operation) : condition->operation;
    }
    /* `n - 1 >= 0` is `n >= 1`, unless it may wrap. */
    int64_t offset = 0;
    if (tested && (tested->operation == OPERATION_ADD || tested->operation == OPERATION_SUBTRACT) &&
        tested->type->kind != TYPE_POINTER && !tested->type->is_unsigned && tested->operands[0]->step &&
        is_constant(tested->operands[1], &offset) && is_small(range_of(offset)) &&
        is_small(range_of(test.constant))) {
        test.constant -= tested->operation == OPERATION_ADD ? offset : -offset;
        tested = tested->operands[0];
    }
    /* Between two whole numbers a float has other values, so conditions.c sees to its tests. */
    test.load = tested && tested->kind != VALUE_OPERATION ? tested : NULL;
    test.place = tested && !tested->type->is_float ? trackable_place(tested) : NULL;
    return test;
}

const struct place *place_tested_at(const struct step *step)
{
    if (step->kind == STEP_BRANCH && step->value)
        return test_of(step->value).place;
    return step->kind == STEP_RETURN ? trackable_place(step->value) : NULL;
}

struct range passing_values(enum operation comparison, int64_t constant)
{
    if (constant == INT64_MIN || constant == INT64_MAX)
        return any_value;
    if (comparison == OPERATION_GREATER || comparison == OPERATION_GREATER_EQUAL)
        return range_between(constant + (comparison == OPERATION_GREATER), INT64_MAX);
    if (comparison == OPERATION_LESS || comparison == OPERATION_LESS_EQUAL)
        return range_between(INT64_MIN, constant - (comparison == OPERATION_LESS));
    return comparison == OPERATION_NOT_EQUAL ? range_without(constant) : range_of(constant);
}

/* False if no value of the range passes. */
static bool narrow(struct range *range, enum operation operation, int64_t constant)
{
    return range_narrow(range, passing_values(operation, constant));
}

void facts_copy(struct facts *to, const struct facts *from)
{
    memcpy(to, from, offsetof(struct facts, list) + (from->count * sizeof(struct fact)));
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
    facts->list[facts->count++] = (struct fact){.place = place, .range = range};
}

static struct range truth_of(struct range left, enum operation operation, int64_t constant)
{
    struct range otherwise = left;
    return range_between(!narrow(&otherwise, negated(operation), constant),
                         narrow(&left, operation, constant));
}

/* What a mask or a remainder leaves of any number. */
static struct range evaluate_rest(const struct value *value, struct range left, int64_t right)
{
    bool is_mask = is_operation(value, "&");
    if (range_is_exact(left))
        return range_of(is_mask ? left.low & right : left.low % right);
    if (is_mask)
        return range_between(0, right);
    bool may_be_negative = left.low < 0 && value->operands[0]->type->kind == TYPE_SCALAR &&
                           !value->type->is_unsigned && !value->operands[0]->type->is_unsigned;
    return range_between(may_be_negative ? 1 - right : 0, right - 1);
}

static struct range evaluate_arithmetic(const struct value *value, struct range left, struct range right)
{
    if (!is_small(right) || value->type->kind == TYPE_POINTER)
        return any_value;
    int64_t constant = range_is_exact(right) ? right.low : -1;
    if ((is_operation(value, "&") && range_is_exact(right) && (constant >= 0 || range_is_exact(left))) ||
        (is_operation(value, "%") && constant > 0))
        return evaluate_rest(value, left, constant);
    const struct type *shifted = is_operation(value, ">>") ? value->operands[0]->type : &unknown_type;
    if (shifted->is_unsigned && (shifted->size == 1 || shifted->size == 2))
        range_narrow(&left, range_between(0, shifted->size == 1 ? UINT8_MAX : UINT16_MAX));
    if (!is_small(left))
        return any_value;
    if (range_is_exact(left) && constant >= 0 && (is_operation(value, "|") || is_operation(value, "^")))
        return range_of(is_operation(value, "|") ? left.low | constant : left.low ^ constant);
    if (value->operation == OPERATION_ADD)
        return range_between(left.low + right.low, left.high + right.high);
    if (value->operation == OPERATION_SUBTRACT)
        return range_between(left.low - right.high, left.high - right.low);
    if (value->operation == OPERATION_MULTIPLY && range_is_exact(right))
        return range_hull(range_of(left.low * constant), range_of(left.high * constant));
    if (is_operation(value, ">>") && left.low >= 0 && constant >= 0 && constant < 32)
        return range_between(left.low >> constant, left.high >> constant);
    /* Between floats, a smaller quotient would not be zero. */
    if (is_operation(value, "/") && constant > 0 && left.low >= 0 &&
        (left.high == 0 || left.high >= constant))
        return range_between(left.low / constant, left.high / constant);
    return any_value;
}

/* All members of `{0}`, or the only one of a time limit such as `(timeout){-1}`. */
static struct range evaluate_list(const struct facts *facts, const struct value *list)
{
    enum node_kind kind = list->node->kind;
    bool is_list = kind == NODE_LIST || kind == NODE_DESIGNATED || kind == NODE_TEMPORARY;
    return is_list && list->count == 1 ? facts_evaluate(facts, list->operands[0]) : any_value;
}

static struct range evaluate_operation(const struct facts *facts, const struct value *value)
{
    struct range left = facts_evaluate(facts, value->operands[0]);
    if (value->count == 1 && is_operation(value, "~") && range_is_exact(left))
        return wrapped(range_of(~left.low), value->type);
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
    /* A loop up to a constant runs at least once, also if the constant is absent. */
    if (value->operation == OPERATION_LESS && value->operands[0]->place &&
        range_is_within(left, range_of(0)) && (value->operands[1]->node->flags & FLAG_MAY_BE_CONSTANT))
        return range_of(1);
    /* An unsigned count that is not 0 is greater than 0. */
    for (uint32_t i = 0; value->operation >= OPERATION_LESS && i < 2; i++) {
        struct range *side = i == 0 ? &left : &right;
        if (side->has_gap && side->gap == 0 && value->operands[i]->type->is_unsigned)
            range_narrow(side, range_between(0, INT64_MAX));
    }
    if (range_is_exact(left) && range_is_exact(right))
        return truth_of(as_compared(left, value), value->operation, as_compared(right, value).low);
    if (range_is_exact(right))
        return truth_of(left, value->operation, right.low);
    return range_is_exact(left) ? truth_of(right, mirrored(value->operation), left.low) : range_between(0, 1);
}

static struct range modelled_results(const struct step *call)
{
    const struct summary *model = call->model;
    return model && model->kinds == EFFECT_RETURN && model->clauses->len == 1
               ? ((const struct clause *)model->clauses->pdata[0])->result
               : any_value;
}

static struct range evaluate_before_cast(const struct facts *facts, const struct value *value)
{
    if (value->taken && !range_is_any(facts_range(facts, value->taken)))
        return facts_range(facts, value->taken);
    switch (value->kind) {
    case VALUE_CONSTANT:
        return range_of(value->number);
    case VALUE_RESULT:
        if (step_has_model(value->step, EFFECT_IDENTITY) && value->step->argument_count > 0)
            return facts_evaluate(facts, value->step->arguments[0]);
        return value->step == facts->call ? facts->result : modelled_results(value->step);
    case VALUE_ADDRESS:
    case VALUE_UNNAMED:
        return range_between(1, INT64_MAX);
    case VALUE_LOAD:
        if (value->assigned && value->assigned->kind == VALUE_RESULT && value->assigned->step == facts->call)
            return facts->result;
        return facts_range(facts, value->place == facts->pinned ? value->place : trackable_place(value));
    case VALUE_OPERATION:
        return evaluate_operation(facts, value);
    case VALUE_AGGREGATE:
        return evaluate_list(facts, value);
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

struct range facts_evaluate(const struct facts *facts, const struct value *value)
{
    return value ? wrapped(evaluate_before_cast(facts, value), value->cast) : any_value;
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
    const struct type *type = store->address ? store->address->type->target : store->place->type;
    struct range exact = facts_evaluate(facts, value);
    int64_t change = 0;
    if (!range_is_within(wrapped(exact, type), exact))
        return wrapped(exact, type);
    if (facts->counts_laps || !value || value->kind != VALUE_OPERATION || value->count != 2 ||
        (value->operation != OPERATION_ADD && value->operation != OPERATION_SUBTRACT) ||
        value->operands[0]->place != store->place)
        return exact;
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

/* After `p = c ? &a : &b`, a store through p may change either. */
static void forget_chosen(struct facts *facts, const struct step *store)
{
    const struct variable *pointer = store->place->root;
    const GPtrArray *steps = steps_of_root(store->graph, pointer);
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    FOR_EACH(const struct step *, step, steps) {
        if (step->kind == STEP_STORE && step->place && step->place->root == pointer &&
            step->place->depth == 0)
            add_targets(step->value, targets);
    }
    FOR_EACH(const struct place *, target, targets)
        forget_changed(facts, target->is_in_frame ? target : NULL);
}

/*
 * A call is taken to change only what it is given, the globals that it is seen to assign, and the one in
 * `failed = 0; check(); if (failed)`. Where that is wrong, a path is missed, not invented.
 */
void facts_apply_step(struct facts *facts, const struct step *step)
{
    if (step->choice)
        facts_set(facts, step->choice->taken, facts_evaluate(facts, step->arm));
    for (uint32_t i = facts->count; step->kind == STEP_CALL && i-- > 0;) {
        const struct place *place = facts->list[i].place;
        facts->list[i].has_passed_call = true;
        if (facts->list[i].is_for_callees ||
            (place->root && place->root->storage == STORAGE_GLOBAL && place->depth == 0 &&
             place != facts->pinned && !step->model &&
             g_hash_table_contains(globals_assigned_by(step->graph->program, step->callee), place->root)))
            forget(facts, i);
    }
    if (facts->count > 0 && step->kind == STEP_STORE && step->place && step->place->indirections == 1 &&
        step->place->root->storage == STORAGE_LOCAL)
        forget_chosen(facts, step);
    for (uint32_t i = 0; facts->count > 0 && i < step->argument_count; i++)
        forget_changed(facts, step->is_query ? NULL : step->arguments[i]->target);
    if (step->kind != STEP_STORE && step->kind != STEP_DECLARE && step->kind != STEP_POLL)
        return;
    bool is_wanted = is_followed(facts, step->graph, step->place) && step->place->is_exact &&
                     !step->place->type->is_volatile;
    struct range range = is_wanted ? stored_range(facts, step) : any_value;
    forget_changed(facts, step->place);
    if (step->value && step->value->taken)
        facts_set(facts, step->value->taken, any_value);
    facts_set(facts, step->place, range);
    if (!range_is_any(range))
        facts->list[facts->count - 1].is_for_callees =
            step->place->root->storage == STORAGE_GLOBAL && step->place != facts->pinned &&
            !g_hash_table_contains(step->graph->steady, step->place);
}

/* `value` is what the place holds, or NULL. */
static bool pass_test(struct facts *facts, const struct graph *graph, const struct place *place,
                      const struct value *value, struct range passing)
{
    struct range before = facts_range(facts, place);
    struct range range = before;
    if (!range_narrow(&range, passing) || is_beyond_type(value, before, range) ||
        (place && !facts_allow(facts, place, range)))
        return false;
    if (is_followed(facts, graph, place))
        facts_set(facts, place, range);
    return true;
}

struct range values_on(const struct edge *edge)
{
    if (edge->kind != EDGE_TRUE && edge->kind != EDGE_FALSE)
        return any_value;
    struct test test = test_of(edge->from->value);
    return passing_values(edge->kind == EDGE_TRUE ? test.operation : negated(test.operation), test.constant);
}

/* An edge that requires a constant must not have had it ruled out. Any other rules out those of its siblings.
 */
static bool pass_exclusions(struct facts *facts, const struct edge *edge)
{
    const struct place *exclusions = edge->from->exclusions;
    struct range known = facts_range(facts, exclusions);
    int64_t excluded = range_is_exact(known) ? known.low : 0;
    if (range_is_exact(facts_range(facts, place_tested_at(edge->from)))) {
        facts_set(facts, exclusions, any_value);
        return !(excluded & edge->constant_bit);
    }
    FOR_EACH_EDGE(other, edge->from)
        excluded |= other == edge ? 0 : other->constant_bit;
    facts_set(facts, exclusions, excluded ? range_of(excluded) : any_value);
    return !excluded || excluded != edge->from->every_value;
}

static bool pass_condition(struct facts *facts, const struct edge *edge)
{
    const struct graph *graph = edge->from->graph;
    const struct condition *tested = g_hash_table_lookup(graph->conditions, edge->from->value);
    if (!tested) {
        struct test test = test_of(edge->from->value);
        return pass_test(facts, graph, test.place, test.load, values_on(edge));
    }
    const struct term *term = &tested->sum->terms[0];
    const struct value *sole =
        tested->sum->count == 1 && term->factor == 1 && term->value && !term->value->type->is_float
            ? term->value
            : NULL;
    struct range passing = edge->values;
    return range_narrow(&passing, facts_evaluate(&(struct facts){0}, sole)) &&
           pass_test(facts, graph, &tested->truth, sole && sole->kind == VALUE_RESULT ? sole : NULL, passing);
}

static bool take_condition(struct facts *facts, const struct edge *edge)
{
    const struct value *condition = edge->from->value;
    bool is_true = edge->kind == EDGE_TRUE;
    struct range truth = facts_evaluate(facts, condition);
    bool is_decided = range_is_exact(truth);
    if (!narrow(&truth, is_true ? OPERATION_NOT_EQUAL : OPERATION_EQUAL, 0))
        return false;
    /* A number that was converted on the way may pass a test that its place would fail. */
    return pass_condition(facts, edge) || is_decided;
}

static bool take_case(struct facts *facts, const struct edge *edge)
{
    struct range value = facts_evaluate(facts, edge->from->value);
    if (range_is_exact(edge->values))
        return range_has(value, edge->values.low) &&
               (pass_test(facts, edge->from->graph, trackable_place(edge->from->value), NULL, edge->values) ||
                range_is_exact(value));
    struct range possible = values_of_type(edge->from->value);
    value = range_narrow(&possible, value) ? possible : value;
    if (!is_small(value))
        return true;
    int64_t left_over = value.high - value.low + !value.has_gap;
    /* `bits & 0x30` has four values. */
    int64_t mask = INT32_MAX;
    if (is_operation(edge->from->value, "&"))
        is_constant(edge->from->value->operands[1], &mask);
    int64_t patterns_left = INT64_C(1) << MIN(__builtin_popcountll((uint64_t)mask), 32);
    FOR_EACH_EDGE(other, edge->from) {
        left_over -= range_is_exact(other->values) && range_has(value, other->values.low);
        patterns_left -= range_is_exact(other->values) && !(other->values.low & ~mask);
    }
    return left_over > 0 && patterns_left > 0;
}

static bool take_branch(struct facts *facts, const struct edge *edge)
{
    bool is_two_way = edge->kind == EDGE_TRUE || edge->kind == EDGE_FALSE;
    if (!is_two_way && edge->kind != EDGE_CASE && edge->kind != EDGE_DEFAULT)
        return true;
    return !edge->is_impossible && (is_two_way ? take_condition : take_case)(facts, edge) &&
           (!edge->from->exclusions || pass_exclusions(facts, edge)) &&
           (!edge->twin || take_branch(facts, edge->twin));
}

static bool is_wait_test(const struct step *step)
{
    if (step->kind != STEP_BRANCH || step->wait || !step->loop || !step->loop->suspends)
        return step->kind == STEP_BRANCH && step->wait;
    FOR_EACH_EDGE(edge, step) {
        if (edge->to == step->loop->end)
            return true;
    }
    return false;
}

static bool is_left_to_others(const struct facts *facts, const struct graph *graph, const struct place *place)
{
    return !place->is_in_frame && place != facts->pinned && !g_hash_table_contains(graph->steady, place);
}

bool facts_apply_edge(struct facts *facts, const struct edge *edge)
{
    const struct graph *graph = edge->from->graph;
    for (uint32_t i = facts->count > 0 && is_wait_test(edge->from) ? facts->count : 0; i-- > 0;) {
        const struct place *place = facts->list[i].place;
        if (facts->list[i].has_passed_call && is_left_to_others(facts, graph, place) &&
            (!place->root || place == place_tested_at(edge->from)))
            forget(facts, i);
    }
    if (!take_branch(facts, edge))
        return false;
    /* Other code runs during a suspension, and a loop may be waiting for it. */
    bool goes_back = edge->to->index <= edge->from->index && edge->kind != EDGE_LEAVE;
    for (uint32_t i = facts->count; goes_back && i-- > 0;) {
        const struct place *place = facts->list[i].place;
        if (place->is_in_frame ? edge->kind == EDGE_RESUME : is_left_to_others(facts, graph, place))
            forget(facts, i);
    }
    return true;
}
