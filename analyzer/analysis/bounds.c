#include "analysis/bounds.h"

#include "analysis/writes.h"
#include "base/each.h"

typedef struct proof {
    const struct edge *edge;   /* that is to be ruled out, or NULL */
    const struct value *limit; /* only its place counts if there is no edge */
    GPtrArray *fixed;          /* the loads of the limit and of factors, which must not change on the way */
    GPtrArray *followed;       /* the loads that were followed back to their stores */
    GPtrArray *passed;         /* the steps on the way */
    GHashTable *tried;         /* the values that are being tried, or have failed */
} Proof;

static struct proof proof_of(const struct edge *edge, const struct value *limit)
{
    struct proof proof = {
        edge, limit, g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
    add_loads(limit, proof.fixed);
    return proof;
}

static void proof_clear(struct proof *proof)
{
    g_ptr_array_unref(proof->fixed);
    g_ptr_array_unref(proof->followed);
    g_ptr_array_unref(proof->passed);
    g_hash_table_unref(proof->tried);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Proof, proof_clear)

/* On the edge, sides[0] is at most sides[1]. Gives OPERATION_LESS, OPERATION_LESS_EQUAL or OPERATION_NONE. */
static enum operation order_on(const struct edge *edge, const struct value *sides[2])
{
    const struct value *test = edge->from->value;
    if ((edge->kind != EDGE_TRUE && edge->kind != EDGE_FALSE) || !is_comparison(test) ||
        test->operation < OPERATION_LESS)
        return OPERATION_NONE;
    enum operation order = edge->kind == EDGE_TRUE ? test->operation : negated(test->operation);
    bool is_reversed = order >= OPERATION_GREATER;
    sides[0] = test->operands[is_reversed];
    sides[1] = test->operands[!is_reversed];
    return is_reversed ? mirrored(order) : order;
}

/* A wait that only the edge leads to cannot be what first makes the edge possible. */
static bool lies_behind(const struct edge *later, const struct edge *edge)
{
    while (later != edge && later->from->incoming && !later->from->incoming->next_incoming)
        later = later->from->incoming;
    return later == edge;
}

static bool is_bounded(struct proof *proof, const struct value *value, const struct value *factor);

/* By a store or a test on every way to where the value is worked out. */
static bool was_bounded(struct proof *proof, const struct value *value, const struct value *factor)
{
    guint first = proof->followed->len;
    add_loads(value, proof->followed);
    const struct value *load = proof->followed->len > first ? proof->followed->pdata[first] : NULL;
    if (!load || !load->step || !load->place->is_exact || load->type->is_volatile)
        return false;
    if (load != value)
        add_loads(value, proof->fixed);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)load->step);
    FOR_EACH(const struct step *, later, queue) {
        FOR_EACH_INCOMING(edge, later) {
            const struct step *step = edge->from;
            const struct value *sides[2];
            if ((edge->kind == EDGE_RESUME && lies_behind(edge, proof->edge)) ||
                (order_on(edge, sides) && same_value(sides[0], value) && is_bounded(proof, sides[1], factor)))
                continue;
            bool is_set = step->kind != STEP_LOAD && places_overlap(step->place, load->place);
            if (is_set ? step->place != value->place || !is_bounded(proof, step->value, factor)
                       : edge->kind == EDGE_RESUME || !step->incoming)
                return false;
            if (!g_hash_table_add(seen, edge->from))
                continue;
            g_ptr_array_add(proof->passed, edge->from);
            if (!is_set)
                g_ptr_array_add(queue, edge->from);
        }
    }
    return true;
}

static bool is_bounded_result(struct proof *proof, const struct step *call, const struct value *factor)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        g_autofree char *subject = g_strdup_printf("$%u", i + 1);
        const struct summary *summary =
            is_bounded(proof, call->arguments[i], factor)
                ? callee_summary(call, (struct question){TOPIC_RETURN, subject, NULL})
                : NULL;
        if (summary && (summary->kinds & EFFECT_AT_MOST))
            return true;
    }
    return false;
}

static bool is_bounded_operation(struct proof *proof, const struct value *value, const struct value *factor)
{
    const struct value *left = value->operands[0];
    const struct value *right = value->operands[1];
    if (value->operation == OPERATION_MULTIPLY)
        return !factor && (is_bounded(proof, left, right) || is_bounded(proof, right, left));
    if (is_operation(value, "/") && same_value(right, factor)) {
        add_loads(factor, proof->fixed);
        return is_bounded(proof, left, NULL);
    }
    bool is_within_both = is_operation(value, "%") || is_operation(value, "&");
    bool shrinks = is_within_both || is_operation(value, "/") || is_operation(value, ">>");
    return (shrinks && is_bounded(proof, left, factor)) ||
           (is_within_both && is_bounded(proof, right, factor));
}

/* Whether the value, times `factor` unless that is NULL, is at most the limit. */
static bool is_bounded(struct proof *proof, const struct value *value, const struct value *factor)
{
    int64_t number = 0;
    int64_t limit = 0;
    if (is_constant(value, &number))
        return !factor && is_constant(proof->limit, &limit) && number <= limit;
    if (!value || g_hash_table_contains(proof->tried, value))
        return false;
    if (!factor && (proof->edge ? same_value(value, proof->limit) : value->place == proof->limit->place))
        return true;
    g_hash_table_add(proof->tried, (void *)value);
    int passed = (int)proof->passed->len;
    bool holds = false;
    if (value->kind == VALUE_RESULT)
        holds = is_bounded_result(proof, value->step, factor);
    else if (value->kind == VALUE_CHOICE)
        holds =
            is_bounded(proof, value->operands[1], factor) && is_bounded(proof, value->operands[2], factor);
    else
        holds = (value->kind == VALUE_OPERATION && value->count == 2 &&
                 is_bounded_operation(proof, value, factor)) ||
                was_bounded(proof, value, factor);
    if (holds)
        g_hash_table_remove(proof->tried, value);
    else
        g_ptr_array_set_size(proof->passed, passed);
    return holds;
}

/* This is asked last, since it may have other files read. */
static bool is_undisturbed(const struct proof *proof)
{
    FOR_EACH(const struct step *, step, proof->passed) {
        FOR_EACH(const struct value *, load, proof->fixed) {
            if (may_change(step, load->place))
                return false;
        }
        FOR_EACH(const struct value *, load, proof->followed) {
            if (step->kind != STEP_STORE && may_change(step, load->place))
                return false;
        }
    }
    return true;
}

bool exceeds_bound(const struct edge *edge)
{
    const struct value *sides[2];
    if (order_on(edge, sides) != OPERATION_LESS)
        return false;
    g_auto(Proof) proof = proof_of(edge, sides[0]);
    return is_bounded(&proof, sides[1], NULL) && is_undisturbed(&proof);
}

bool returns_at_most(struct graph *graph, const struct variable *parameter)
{
    const struct value limit = {.kind = VALUE_LOAD, .place = place_of_variable(graph->places, parameter)};
    g_auto(Proof) proof = proof_of(NULL, &limit);
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->kind == STEP_RETURN ? !is_bounded(&proof, step->value, NULL)
                                      : may_overwrite(step, limit.place))
            return false;
    }
    return is_undisturbed(&proof);
}

/* The values of a local that is only ever set to constants, and counted up or down. */
static struct range range_of_counter(struct graph *graph, const struct place *local)
{
    struct range values = {0};
    unsigned starts = 0;
    bool rises = false;
    bool falls = false;
    const GPtrArray *steps = steps_of_root(graph, local->root);
    FOR_EACH(const struct step *, step, steps) {
        int64_t number = 0;
        if (step->kind != STEP_STORE && step->place == local)
            continue;
        if (step->place != local ||
            !is_constant(step->is_update ? step->value->operands[1] : step->value, &number))
            return any_value;
        if (!step->is_update)
            values = starts++ > 0 ? range_hull(values, range_of(number)) : range_of(number);
        rises |= step->is_update && (number < 0 || step->value->operation != OPERATION_SUBTRACT);
        falls |= step->is_update && (number < 0 || step->value->operation != OPERATION_ADD);
    }
    return starts == 0 ? any_value
                       : range_between(falls ? INT64_MIN : values.low, rises ? INT64_MAX : values.high);
}

struct range offsets_reached(const struct step *step, const struct place *elements)
{
    const struct value *array =
        step->address && step->address->count == 2 ? step->address->operands[0] : NULL;
    const struct place *start = array && array->node->parent->kind == NODE_INDEX ? array->target : NULL;
    if (elements->is_exact || !start || !start->is_exact || start->parent != elements->parent)
        return any_value;
    const struct value *index = step->address->operands[1];
    struct facts facts = facts_before(step);
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    add_loads(index, loads);
    FOR_EACH(const struct value *, load, loads) {
        struct range known = facts_range(&facts, load->place);
        if (load->place->depth == 0 && load->place->root->storage == STORAGE_LOCAL &&
            range_narrow(&known, range_of_counter(step->graph, load->place)))
            facts_set(&facts, load->place, known);
    }
    struct range indices = facts_evaluate(&facts, index);
    int64_t stride = stride_of(array->type->target);
    return range_between(
        indices.low > 0 && indices.low < INT32_MAX ? start->offset + (indices.low * stride) : INT64_MIN,
        indices.high >= 0 && indices.high < INT32_MAX ? start->offset + (indices.high * stride) : INT64_MAX);
}
