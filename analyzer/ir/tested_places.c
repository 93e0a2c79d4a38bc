/* Picks the places that are worth keeping facts about, and those whose facts outlast a suspension. */
#include "base/each.h"
#include "ir/facts.h"
#include "ir/sum.h"

struct history {
    GPtrArray *writes;
    bool is_waited_for; /* the coroutine waits for other code to change it */
};

static bool has_write_in(const struct history *history, const struct node *code)
{
    FOR_EACH(const struct step *, write, history->writes) {
        if (node_is_within(write->node, code))
            return true;
    }
    return false;
}

/* What a macro does after its wait, as a semaphore's decrement, is no part of the wait. */
static const struct node *wait_in_macro(struct span macro, const struct node *test)
{
    for (const struct node *node = test; node && span_contains(macro, node->span); node = node->parent) {
        int64_t value = 1;
        if (node_is_loop(node) && !(constant_value(node_child(node, 0), &value) && value == 0))
            return node;
    }
    return statement_of(test);
}

/* The wait or loop that goes on until the test changes, or NULL. */
static const struct node *wait_around(const struct step *step)
{
    const struct graph *graph = step->graph;
    const struct node *test = step->node;
    for (const struct node *node = test; node && node->expansion.source; node = node->parent) {
        const struct point *point =
            g_hash_table_lookup(graph->points_by_call, GUINT_TO_POINTER(node->expansion.begin));
        if (point)
            return wait_in_macro(point->span, test);
    }
    const struct node *statement = statement_of(test);
    const struct node *branch = statement->kind == NODE_IF ? statement->children[1] : NULL;
    while (branch && branch->kind == NODE_BLOCK && branch->count > 0)
        branch = branch->children[branch->count - 1];
    bool leaves =
        branch && (branch->kind == NODE_BREAK || branch->kind == NODE_CONTINUE || branch->kind == NODE_GOTO);
    while (leaves && statement->parent && !node_is_loop(statement))
        statement = statement->parent;
    bool suspends_by_hand =
        branch && branch->kind == NODE_RETURN && step_at(graph, branch) && step_at(graph, branch)->point;
    return node_is_loop(statement) || suspends_by_hand ? statement : NULL;
}

/* A flag that a function only ever clears, or only ever sets, is there for other code to turn. */
static bool is_driven_by_function(const struct history *history)
{
    int64_t first = 0;
    FOR_EACH(const struct step *, write, history->writes) {
        int64_t value = 0;
        if (!is_constant(write->value, &value) || (write_at > 0 && value != first))
            return true;
        first = value;
    }
    return false;
}

static GHashTable *histories_of(const struct graph *graph)
{
    GHashTable *histories = g_hash_table_new(NULL, NULL);
    FOR_EACH(struct step *, step, graph->steps) {
        if (step->kind != STEP_STORE || !step->place)
            continue;
        struct history *history = g_hash_table_lookup(histories, step->place);
        if (!history) {
            history = ARENA_NEW(graph->arena, struct history);
            history->writes = arena_list(graph->arena);
            g_hash_table_insert(histories, (void *)step->place, history);
        }
        g_ptr_array_add(history->writes, step);
    }
    return histories;
}

static void note_test(struct graph *graph, struct history *history, const struct step *test,
                      const struct place *place)
{
    if (place->is_in_frame || history->is_waited_for)
        return;
    const struct node *wait = wait_around(test);
    history->is_waited_for = !is_driven_by_function(history) || (wait && !has_write_in(history, wait));
    if (history->is_waited_for)
        g_hash_table_remove(graph->steady, place);
    else
        g_hash_table_add(graph->steady, (void *)place);
}

/* A branch on `sum operation 0`. */
struct comparison {
    const struct step *branch;
    struct sum sum;
    enum operation operation;
    struct condition *condition;
};

static guint value_hash(const struct value *value)
{
    guint hash = value ? g_direct_hash(value->place) + (guint)value->number : 0;
    for (uint32_t i = 0; value && i < value->count; i++)
        hash = (hash * 31) + value_hash(value->operands[i]);
    return hash;
}

static guint comparison_hash(gconstpointer key)
{
    const struct sum *sum = &((const struct comparison *)key)->sum;
    guint hash = 0;
    for (uint32_t i = 0; i < sum->count; i++)
        hash += g_direct_hash(sum->terms[i].place) + value_hash(sum->terms[i].value);
    return hash;
}

static gboolean same_quantity(gconstpointer left, gconstpointer right)
{
    const struct sum *a = &((const struct comparison *)left)->sum;
    const struct sum *b = &((const struct comparison *)right)->sum;
    return sums_cancel(a, b, UINT64_MAX) || sums_cancel(a, b, 1);
}

/* An unsigned difference may wrap, so it is not taken apart. */
static void add_side(struct sum *sum, const struct value *side, uint64_t factor)
{
    if (side->operation == OPERATION_SUBTRACT && side->type->is_unsigned)
        sum_add_term(sum, (struct term){.value = side, .factor = factor});
    else
        sum_add_value(sum, side, factor);
}

/* Gives each edge of the branch its values of the quantity, which is the first comparison's sum without its
 * constant. */
static void join_condition(struct graph *graph, const struct comparison *comparison,
                           const struct comparison *first)
{
    bool is_mirrored = !sums_cancel(&comparison->sum, &first->sum, UINT64_MAX);
    enum operation operation = is_mirrored ? mirrored(comparison->operation) : comparison->operation;
    uint64_t constant = is_mirrored ? comparison->sum.constant : 0 - comparison->sum.constant;
    FOR_EACH_EDGE(edge, comparison->branch)
        edge->values =
            passing_values(edge->kind == EDGE_TRUE ? operation : negated(operation), (int64_t)constant);
    g_hash_table_insert(graph->conditions, (void *)comparison->branch->value, first->condition);
}

/* False if evaluating it twice need not give the same result. */
static bool add_operands(struct condition *condition, const struct value *value)
{
    if (value && value->kind == VALUE_LOAD) {
        if (!value->place || !value->step || value->type->is_volatile)
            return false;
        if (!g_ptr_array_find(condition->operands, value->place, NULL))
            g_ptr_array_add(condition->operands, (void *)value->place);
        condition->truth.is_in_frame &= value->place->is_in_frame;
    }
    for (uint32_t i = 0; value && i < value->count; i++) {
        if (!add_operands(condition, value->operands[i]))
            return false;
    }
    return true;
}

static void note_condition(struct graph *graph, const struct step *branch, GHashTable *firsts)
{
    const struct value *test = branch->value;
    /* The start of a loop's counter shows that the loop runs at least once. */
    for (uint32_t i = 0; is_comparison(test) && i < 2; i++)
        g_hash_table_add(graph->tested, (void *)test->operands[i]->place);
    /* The value of `n--` is worked out from what n holds afterwards. */
    const struct value *left = is_comparison(test) ? test->operands[0] : test;
    if (left->operation == OPERATION_ADD && left->count == 2 && left->operands[0]->assigned)
        g_hash_table_add(graph->tested, (void *)left->operands[0]->place);
    if (left->kind == VALUE_RESULT)
        return;
    struct comparison comparison = {
        branch, {0}, is_comparison(test) ? test->operation : OPERATION_NOT_EQUAL, NULL};
    add_side(&comparison.sum, left, 1);
    if (left != test)
        add_side(&comparison.sum, test->operands[1], UINT64_MAX);
    struct comparison *first = g_hash_table_lookup(firsts, &comparison);
    if (!first) {
        g_hash_table_add(firsts, g_memdup2(&comparison, sizeof comparison));
        return;
    }
    if (!first->condition) {
        const struct term *term = &first->sum.terms[0];
        first->condition = ARENA_NEW(graph->arena, struct condition);
        *first->condition =
            (struct condition){{.type = &unknown_type, .is_in_frame = true},
                               first->sum.count == 1 && term->factor == 1 ? term->value : NULL,
                               arena_list(graph->arena)};
    }
    if (first->sum.count > 0 && add_operands(first->condition, test) &&
        add_operands(first->condition, first->branch->value)) {
        join_condition(graph, first, first);
        join_condition(graph, &comparison, first);
        g_hash_table_add(graph->tested, &first->condition->truth);
    }
}

void find_tested_places(struct graph *graph)
{
    graph->tested = arena_table(graph->arena, NULL, NULL);
    graph->steady = arena_table(graph->arena, NULL, NULL);
    graph->conditions = arena_table(graph->arena, NULL, NULL);
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(comparison_hash, same_quantity, g_free, NULL);
    g_autoptr(GHashTable) histories = histories_of(graph);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH(const struct step *, step, graph->steps) {
        const struct place *place = place_tested_at(step);
        struct history *history = g_hash_table_lookup(histories, place);
        if (place && (!g_hash_table_add(seen, (void *)place) || history))
            g_hash_table_add(graph->tested, (void *)place);
        if (place && history)
            note_test(graph, history, step, place);
        if (!place && step->kind == STEP_BRANCH && step->value && step->edges &&
            step->edges->kind == EDGE_TRUE)
            note_condition(graph, step, firsts);
    }
    g_hash_table_remove(graph->tested, NULL);
    /* In `a = b = 0`, the first takes its value from the second. */
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->kind == STEP_STORE && step->value && step->value->assigned && step->value->place &&
            g_hash_table_contains(graph->tested, step->place))
            g_hash_table_add(graph->tested, (void *)step->value->place);
    }
}
