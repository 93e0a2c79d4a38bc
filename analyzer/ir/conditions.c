/* Finds the branches that go by the same thing, though it is no single place or is spelled in several ways.
 */
#include "base/each.h"
#include "ir/facts.h"
#include "ir/program.h"
#include "ir/sum.h"

enum { MOST_EXCLUSIONS = 62, DEEPEST_QUERY = 4 };

/* A branch on `sum operation 0`. */
struct comparison {
    const struct step *branch;
    struct sum sum;
    enum operation operation;
    struct condition *condition;
};

static guint value_hash(const struct value *value)
{
    guint hash = value ? g_direct_hash(value->kind == VALUE_RESULT ? (const void *)value : value->place) +
                             (guint)value->number
                       : 0;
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

static bool is_query(const struct program *program, const struct node *call, unsigned depth);

static bool only_asks(const struct program *program, const struct node *code, unsigned depth)
{
    FOR_EACH_NODE(node, code) {
        if (node->kind == NODE_ASSIGN || node->kind == NODE_OPAQUE || node->type->is_volatile ||
            (node->kind == NODE_CALL && !is_query(program, node, depth + 1)))
            return false;
    }
    return true;
}

/* A call that only reads, such as that of strcmp or of a getter. */
static bool is_query(const struct program *program, const struct node *call, unsigned depth)
{
    const struct summary *model = model_of_call(program, call);
    if (model)
        return model->kinds == EFFECT_READ;
    const struct node *body =
        depth < DEEPEST_QUERY && visible_callee(call) ? function_body(call->function) : NULL;
    return body && body->count == 1 && body->children[0]->kind == NODE_RETURN &&
           only_asks(program, body, depth);
}

static bool same_call(const struct step *a, const struct step *b)
{
    bool is_same = a->name && a->callee == b->callee && g_strcmp0(a->name, b->name) == 0 &&
                   a->argument_count == b->argument_count;
    for (uint32_t i = 0; is_same && i < a->argument_count; i++)
        is_same = same_value(a->arguments[i], b->arguments[i]);
    return is_same;
}

/* The first of the tested results that asks the same, which may be this one. */
static const struct value *first_asking(GPtrArray *results, const struct value *result)
{
    FOR_EACH(const struct value *, first, results) {
        if (!same_call(first->step, result->step))
            continue;
        struct step *call = (struct step *)result->step;
        call->is_query = ((struct step *)first->step)->is_query =
            is_query(call->graph->program, call->node, 0);
        return call->is_query ? first : result;
    }
    g_ptr_array_add(results, (void *)result);
    return result;
}

/* False if evaluating it twice need not give the same result. */
static bool add_operands(struct condition *condition, const struct value *value)
{
    if (value && (value->kind == VALUE_RESULT || value->kind == VALUE_UNKNOWN))
        return false;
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

/* A query is taken to give the same answer until what it is given changes, or the poll ends. */
static bool add_inputs_of(struct condition *condition, const struct value *test)
{
    const struct value *left = is_comparison(test) ? test->operands[0] : test;
    if (left->kind != VALUE_RESULT)
        return add_operands(condition, test);
    condition->truth.is_in_frame = false;
    bool is_steady = left == test || add_operands(condition, test->operands[1]);
    for (uint32_t i = 0; is_steady && i < left->step->argument_count; i++) {
        const struct place *target = argument_target(left->step, i);
        is_steady = add_operands(condition, left->step->arguments[i]);
        if (target)
            g_ptr_array_add(condition->operands, (void *)place_aggregate(target));
    }
    return is_steady;
}

static void note_condition(struct graph *graph, const struct step *branch, GHashTable *firsts,
                           GPtrArray *results)
{
    const struct value *test = branch->value;
    /* The start of a loop's counter shows that the loop runs at least once. */
    for (uint32_t i = 0; is_comparison(test) && i < 2; i++)
        g_hash_table_add(graph->tested, (void *)test->operands[i]->place);
    /* Flags that the function gathers in a local are known exactly. */
    const struct value *left = is_comparison(test) ? test->operands[0] : test;
    if (is_operation(left, "&") && left->operands[0]->place && left->operands[0]->place->is_in_frame)
        g_hash_table_add(graph->tested, (void *)left->operands[0]->place);
    /* The value of `n--` is worked out from what n holds afterwards. */
    if (left->operation == OPERATION_ADD && left->count == 2 && left->operands[0]->assigned)
        g_hash_table_add(graph->tested, (void *)left->operands[0]->place);
    struct comparison comparison = {
        branch, {0}, is_comparison(test) ? test->operation : OPERATION_NOT_EQUAL, NULL};
    add_side(&comparison.sum, left->kind == VALUE_RESULT ? first_asking(results, left) : left, 1);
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
    if (first->sum.count > 0 && add_inputs_of(first->condition, test) &&
        add_inputs_of(first->condition, first->branch->value)) {
        join_condition(graph, first, first);
        join_condition(graph, &comparison, first);
        g_hash_table_add(graph->tested, &first->condition->truth);
    }
}

/* The store that a local was last given, if it is sure to be that one and nothing that it read has changed.
 */
static const struct value *definition_of(const struct value *load)
{
    const struct step *store = sole_store(load);
    if (!store || load->type->kind != TYPE_SCALAR)
        return NULL;
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    if (!add_operands(&(struct condition){.operands = operands}, store->value) || operands->len == 0)
        return NULL;
    uint32_t last = load->step->index;
    for (const struct loop *loop = load->step->loop; loop && loop->head->index > store->index;
         loop = loop->outer)
        last = loop->end->index;
    for (uint32_t i = store->index; i < last; i++) {
        const struct step *step = store->graph->steps->pdata[i];
        FOR_EACH(const struct place *, operand, operands) {
            if (step->point || may_overwrite(step, operand) ||
                (step->kind == STEP_CALL && !operand->is_in_frame))
                return NULL;
        }
    }
    return store->value;
}

/* After `big = n > 10`, a branch on `big` is also one on `n > 10`. */
static struct step *restated(const struct step *branch)
{
    struct arena *arena = branch->graph->arena;
    const struct value *test = branch->value;
    bool is_compared = is_comparison(test);
    const struct value *left = definition_of(is_compared ? test->operands[0] : test);
    const struct value *right = is_compared ? definition_of(test->operands[1]) : NULL;
    if (!left && !right)
        return NULL;
    struct step *twin = ARENA_NEW(arena, struct step);
    *twin = (struct step){.kind = STEP_BRANCH, .graph = branch->graph, .node = branch->node, .value = left};
    if (is_compared) {
        struct value *comparison = ARENA_NEW(arena, struct value);
        *comparison = *test;
        comparison->operands = ARENA_ARRAY(arena, const struct value *, 2);
        comparison->operands[0] = left ? left : test->operands[0];
        comparison->operands[1] = right ? right : test->operands[1];
        twin->value = comparison;
    }
    FOR_EACH_EDGE(edge, branch)
        edge->twin = graph_connect(branch->graph, twin, edge->to, edge->kind);
    return twin;
}

static bool is_two_way(const struct step *step)
{
    return step->kind == STEP_BRANCH && step->value && step->edges &&
           (step->edges->kind == EDGE_TRUE || step->edges->kind == EDGE_FALSE);
}

/* The value that the edge requires of the tested place, if it is one constant. */
static bool requires_constant(const struct edge *edge, int64_t *constant)
{
    struct range values = edge->kind == EDGE_CASE ? edge->values : values_on(edge);
    *constant = values.low;
    return range_is_exact(values);
}

static unsigned count_requiring(const GPtrArray *branches, int64_t constant)
{
    unsigned count = 0;
    FOR_EACH(const struct step *, branch, branches) {
        FOR_EACH_EDGE(edge, branch) {
            int64_t required = 0;
            count += requires_constant(edge, &required) && required == constant;
        }
    }
    return count;
}

/* A range has room for one hole. Each constant that the place is compared with twice gets a bit for the
 * others. */
static void note_exclusions(struct graph *graph, const struct place *place, const GPtrArray *branches)
{
    int64_t constants[MOST_EXCLUSIONS];
    unsigned count = 0;
    bool has_switch = false;
    FOR_EACH(const struct step *, branch, branches) {
        has_switch |= !is_two_way(branch);
        FOR_EACH_EDGE(edge, branch) {
            if (count == MOST_EXCLUSIONS || !requires_constant(edge, &constants[count]))
                continue;
            unsigned bit = 0;
            while (constants[bit] != constants[count])
                bit++;
            count += bit == count && count_requiring(branches, constants[count]) > 1;
            edge->constant_bit = bit < count ? INT64_C(1) << bit : 0;
        }
    }
    if (count + has_switch < 2)
        return;
    struct condition *exclusions = ARENA_NEW(graph->arena, struct condition);
    *exclusions = (struct condition){
        {.type = &unknown_type, .is_in_frame = place->is_in_frame}, NULL, arena_list(graph->arena)};
    g_ptr_array_add(exclusions->operands, (void *)place);
    FOR_EACH(struct step *, branch, branches)
        branch->exclusions = &exclusions->truth;
}

void find_conditions(struct graph *graph)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(comparison_hash, same_quantity, g_free, NULL);
    g_autoptr(GHashTable) by_place =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    g_autoptr(GPtrArray) branches = g_ptr_array_new();
    FOR_EACH(struct step *, step, graph->steps) {
        if (step->kind == STEP_BRANCH && step->value && step->edges)
            g_ptr_array_add(branches, step);
    }
    guint own = branches->len;
    FOR_EACH(struct step *, branch, branches) {
        struct step *twin =
            branch_at < own && is_two_way(branch) && branch->is_reachable ? restated(branch) : NULL;
        if (twin)
            g_ptr_array_add(branches, twin);
        const struct place *place = place_tested_at(branch);
        if (place && !g_hash_table_contains(by_place, place))
            g_hash_table_insert(by_place, (void *)place, g_ptr_array_new());
        if (place)
            g_ptr_array_add(g_hash_table_lookup(by_place, place), branch);
        else if (is_two_way(branch))
            note_condition(graph, branch, firsts, results);
    }
    GHashTableIter places;
    g_hash_table_iter_init(&places, by_place);
    for (void *place, *tests; g_hash_table_iter_next(&places, &place, &tests);) {
        if (((const GPtrArray *)tests)->len > 1) {
            g_hash_table_add(graph->tested, place);
            note_exclusions(graph, place, tests);
        }
    }
}
