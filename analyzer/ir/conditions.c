/* Finds the branches that go by the same thing, though it is no single place or is spelled in several ways.
 */
#include "ir/conditions.h"
#include "base/each.h"
#include "ir/program.h"

enum { MOST_EXCLUSIONS = 62, DEEPEST_QUERY = 4 };

static guint value_hash(const struct value *value)
{
    guint hash = value ? g_direct_hash(value->kind == VALUE_RESULT ? (const void *)value : value->place) +
                             (guint)value->number
                       : 0;
    for (uint32_t i = 0; value && i < value->count; i++)
        hash = (hash * 31) + value_hash(value->operands[i]);
    return hash;
}

static guint quantity_hash(gconstpointer key)
{
    const struct sum *sum = key;
    guint hash = 0;
    for (uint32_t i = 0; i < sum->count; i++)
        hash += g_direct_hash(sum->terms[i].place) + value_hash(sum->terms[i].value);
    return hash;
}

static gboolean same_quantity(gconstpointer a, gconstpointer b)
{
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

struct condition *condition_new(struct arena *arena)
{
    struct condition *condition = ARENA_NEW(arena, struct condition);
    condition->truth = (struct place){.type = &unknown_type, .is_in_frame = true};
    condition->operands = arena_list(arena);
    return condition;
}

/* Such a quantity is counted in halves, so that the odd numbers stand for what lies between two whole ones.
 */
static bool has_float(const struct sum *sum)
{
    for (uint32_t i = 0; i < sum->count; i++) {
        if ((sum->terms[i].place ? sum->terms[i].place->type : sum->terms[i].value->type)->is_float)
            return true;
    }
    return false;
}

/* Gives each edge of a branch on `sum operation 0` its values of the condition's quantity. */
static void join_condition(const struct step *branch, const struct sum *sum, struct condition *condition)
{
    enum operation operation = is_comparison(branch->value) ? branch->value->operation : OPERATION_NOT_EQUAL;
    bool is_mirrored = !sums_cancel(sum, condition->sum, UINT64_MAX);
    operation = is_mirrored ? mirrored(operation) : operation;
    int64_t constant = (int64_t)(is_mirrored ? sum->constant : 0 - sum->constant);
    constant = has_float(sum) && ABS(constant / 2) < INT32_MAX ? 2 * constant : constant;
    FOR_EACH_EDGE(edge, branch)
        edge->values = passing_values(edge->kind == EDGE_TRUE ? operation : negated(operation), constant);
    g_hash_table_insert(branch->graph->conditions, (void *)branch->value, condition);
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
    if (model || (call->flags & FLAG_MAY_BE_CONSTANT))
        return !model || model->kinds == EFFECT_READ;
    const struct node *body =
        depth < DEEPEST_QUERY && visible_callee(call) ? function_body(call->function) : NULL;
    return body && body->count == 1 && body->children[0]->kind == NODE_RETURN &&
           only_asks(program, body, depth);
}

static bool same_call(const struct step *a, const struct step *b)
{
    bool is_same = ((a->asks_size && b->asks_size) ||
                    (a->name && a->callee == b->callee && g_strcmp0(a->name, b->name) == 0)) &&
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
            call->asks_size || is_query(call->graph->program, call->node, 0);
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

static void note_condition(struct graph *graph, const struct step *branch, GHashTable *by_quantity,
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
    struct sum sum = {0};
    add_side(&sum, left->kind == VALUE_RESULT ? first_asking(results, left) : left, 1);
    if (left != test)
        add_side(&sum, test->operands[1], UINT64_MAX);
    struct condition *earlier = g_hash_table_lookup(by_quantity, &sum);
    struct condition *condition = earlier ? earlier : condition_new(graph->arena);
    if (sum.count == 0 || sum.is_lost || !add_inputs_of(condition, test))
        return;
    if (earlier) {
        g_hash_table_add(graph->tested, &condition->truth);
    } else {
        condition->sum = ARENA_NEW(graph->arena, struct sum);
        /* `0 != (f & 1)` is about `f & 1`. */
        sum_add(condition->sum, &sum, (int64_t)sum.terms[0].factor < 0 ? UINT64_MAX : 1);
        g_hash_table_insert(by_quantity, condition->sum, condition);
    }
    join_condition(branch, &sum, condition);
}

static bool is_set_to_constant(struct graph *graph, const struct place *place)
{
    const GPtrArray *steps = steps_of_root(graph, place->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step->kind == STEP_STORE && step->place == place && is_constant(step->value, NULL))
            return true;
    }
    return false;
}

/* The bits of each place that one condition reads, and that a second reads too. */
struct overlap {
    int64_t once, twice;
};

/* A condition is worth tracking where something else is known of each of its terms. */
static void relate_conditions(struct graph *graph, GHashTable *by_quantity, GHashTable *by_place)
{
    g_autoptr(GHashTable) overlaps = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GList) conditions = g_hash_table_get_values(by_quantity);
    for (const GList *link = conditions; link; link = link->next) {
        const struct sum *sum = ((const struct condition *)link->data)->sum;
        for (uint32_t i = 0; i < sum->count; i++) {
            int64_t mask = 0;
            const struct place *place = masked_place(&sum->terms[i], &mask);
            struct overlap *overlap = g_hash_table_lookup(overlaps, place);
            if (!overlap)
                g_hash_table_insert(overlaps, (void *)place, overlap = g_new0(struct overlap, 1));
            overlap->twice |= g_hash_table_contains(by_place, place) ? mask : overlap->once & mask;
            overlap->once |= mask;
        }
    }
    for (const GList *link = conditions; link; link = link->next) {
        struct condition *condition = link->data;
        condition->is_related = !has_float(condition->sum);
        for (uint32_t i = 0; condition->is_related && i < condition->sum->count; i++) {
            int64_t mask = 0;
            const struct place *place = masked_place(&condition->sum->terms[i], &mask);
            const struct overlap *overlap = g_hash_table_lookup(overlaps, place);
            bool is_mask_tested_twice =
                mask != INT64_MAX && g_hash_table_contains(graph->tested, &condition->truth);
            condition->is_related = place && place->is_exact &&
                                    ((overlap->twice & mask) || is_mask_tested_twice ||
                                     (condition->sum->count > 1 && is_set_to_constant(graph, place)));
        }
        for (guint i = 0; condition->is_related && i < condition->operands->len; i++)
            g_hash_table_add(graph->tested, condition->operands->pdata[i]);
        if (condition->is_related)
            g_hash_table_add(graph->tested, &condition->truth);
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

/* An `else` or a `default` shows that the author expects some other value too. */
static bool has_fallback(const struct step *branch)
{
    const struct node *statement = statement_of(branch->node);
    const struct node *other = statement->kind == NODE_IF ? node_child(statement, 2) : NULL;
    FOR_EACH_EDGE(edge, branch) {
        if (edge->kind == EDGE_DEFAULT && edge->label)
            return true;
    }
    return other && other->kind != NODE_IF;
}

static bool names_every_value(const struct type *type, const GPtrArray *branches)
{
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    FOR_EACH(const struct step *, branch, branches) {
        if (type->value_count == 0 || has_fallback(branch))
            return false;
        FOR_EACH_EDGE(edge, branch) {
            int64_t required = 0;
            if (requires_constant(edge, &required))
                g_hash_table_add(named, g_memdup2(&required, sizeof required));
        }
    }
    return type->value_count <= MOST_EXCLUSIONS && g_hash_table_size(named) == type->value_count;
}

/* A range has room for one hole. Each constant that the place is compared with twice gets a bit for the
 * others. */
static void note_exclusions(struct graph *graph, const struct place *place, const GPtrArray *branches)
{
    int64_t constants[MOST_EXCLUSIONS];
    unsigned count = 0;
    bool has_switch = false;
    bool is_exhaustive = names_every_value(place->type, branches);
    FOR_EACH(const struct step *, branch, branches) {
        has_switch |= !is_two_way(branch);
        FOR_EACH_EDGE(edge, branch) {
            if (count == MOST_EXCLUSIONS || !requires_constant(edge, &constants[count]))
                continue;
            unsigned bit = 0;
            while (constants[bit] != constants[count])
                bit++;
            count += bit == count && (is_exhaustive || count_requiring(branches, constants[count]) > 1);
            edge->constant_bit = bit < count ? INT64_C(1) << bit : 0;
        }
    }
    if (count + has_switch < 2)
        return;
    struct condition *exclusions = condition_new(graph->arena);
    exclusions->truth.is_in_frame = place->is_in_frame;
    g_ptr_array_add(exclusions->operands, (void *)place);
    FOR_EACH(struct step *, branch, branches) {
        branch->exclusions = &exclusions->truth;
        branch->every_value = is_exhaustive ? (INT64_C(1) << count) - 1 : 0;
    }
}

static gboolean is_untracked(void *test G_GNUC_UNUSED, void *condition, void *tested)
{
    return !g_hash_table_contains(tested, &((const struct condition *)condition)->truth);
}

void find_conditions(struct graph *graph)
{
    g_autoptr(GHashTable) by_quantity = g_hash_table_new(quantity_hash, same_quantity);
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
            note_condition(graph, branch, by_quantity, results);
    }
    relate_conditions(graph, by_quantity, by_place);
    g_hash_table_foreach_remove(graph->conditions, is_untracked, graph->tested);
    GHashTableIter places;
    g_hash_table_iter_init(&places, by_place);
    for (void *place, *tests; g_hash_table_iter_next(&places, &place, &tests);) {
        if (((const GPtrArray *)tests)->len > 1) {
            g_hash_table_add(graph->tested, place);
            note_exclusions(graph, place, tests);
        }
    }
}
