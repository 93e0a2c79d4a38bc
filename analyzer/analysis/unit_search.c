#include "analysis/unit_search.h"

#include "base/each.h"
#include "shapes/coroutine.h"

const struct node *own_body(struct function *function)
{
    return function->is_library ? NULL : function_body(function);
}

struct graph *flow_of(struct program *program, struct function *function)
{
    const struct coroutine *coroutine = first_coroutine_of(program, function);
    return coroutine && coroutine->graph && coroutine->mechanism != MECHANISM_LEAF
               ? coroutine->graph
               : graph_of(program, function);
}

const struct step *find_in_graph(const struct graph *graph, step_test *test, const struct place *object)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->is_reachable && test(step, object))
            return step;
    }
    return NULL;
}

GPtrArray *find_last_before(const struct step *at, step_test *test, const struct place *object)
{
    GPtrArray *found = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)at);
    FOR_EACH(const struct step *, later, queue) {
        if (later == at->graph->entry) {
            g_ptr_array_set_size(found, 0);
            break;
        }
        FOR_EACH_INCOMING(edge, later) {
            if (g_hash_table_add(seen, edge->from))
                g_ptr_array_add(test(edge->from, object) ? found : queue, edge->from);
        }
    }
    return found;
}

/* A SafeC unit also holds the rest of its package. */
static bool is_of_project(const struct program *program, const struct function *function)
{
    return function->is_checked || (program->unit->language == LANGUAGE_SAFEC && !function->is_library);
}

GPtrArray *find_all_in_unit(struct program *program, step_test *test, const struct place *object)
{
    static const struct step unknown = {0};
    GPtrArray *found = g_ptr_array_new();
    FOR_EACH(struct function *, function, program->unit->functions) {
        if (!is_of_project(program, function) || !function_body(function))
            continue;
        const GPtrArray *steps = function->is_damaged ? NULL : flow_of(program, function)->steps;
        if (!steps)
            g_ptr_array_add(found, (void *)&unknown);
        for (guint i = 0; steps && i < steps->len; i++) {
            const struct step *step = steps->pdata[i];
            if (step->is_reachable && test(step, object))
                g_ptr_array_add(found, (void *)step);
        }
    }
    return found;
}

bool find_in_unit(struct program *program, step_test *test, const struct place *object)
{
    g_autoptr(GPtrArray) found = find_all_in_unit(program, test, object);
    return found->len > 0;
}

static bool is_call(const struct step *step, const struct place *object G_GNUC_UNUSED)
{
    return step->callee;
}

GPtrArray *calls_in_unit(struct program *program, const struct function *function)
{
    GPtrArray *calls = find_all_in_unit(program, is_call, NULL);
    for (guint i = calls->len; i-- > 0;) {
        if (((const struct step *)calls->pdata[i])->callee != function)
            g_ptr_array_remove_index(calls, i);
    }
    return calls;
}

bool is_called_in_unit(struct program *program, const struct function *function)
{
    GHashTable *callees = g_hash_table_lookup(program->answers, "callees");
    if (!callees) {
        g_autoptr(GPtrArray) calls = find_all_in_unit(program, is_call, NULL);
        callees = arena_table(program->arena, NULL, NULL);
        FOR_EACH(const struct step *, call, calls)
            g_hash_table_add(callees, call->callee);
        g_hash_table_insert(program->answers, "callees", callees);
    }
    return g_hash_table_contains(callees, function);
}

bool is_store_to(const struct step *step, const struct place *object)
{
    return step->kind == STEP_STORE && places_overlap(step->place, object);
}

bool stores_address_of(const struct step *step, const struct place *object)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    add_targets(step->kind == STEP_STORE ? step->value : NULL, targets);
    FOR_EACH(const struct place *, target, targets) {
        if (places_overlap(target, object))
            return true;
    }
    return false;
}

bool same_variable(const struct variable *a, const struct variable *b)
{
    return a == b || (a->storage == STORAGE_GLOBAL && b->storage == STORAGE_GLOBAL &&
                      g_str_equal(a->name, b->name) && g_strcmp0(a->file, b->file) == 0);
}

static bool may_be_same_type(const struct type *a, const struct type *b)
{
    return !a->name || !b->name || g_str_equal(a->name, b->name);
}

bool may_be_same_object(const struct place *a, const struct place *b)
{
    if (a->kind == PLACE_TARGET || b->kind == PLACE_TARGET)
        return may_be_same_type(a->type, b->type);
    if (a->kind != b->kind || g_strcmp0(a->name, b->name) != 0)
        return false;
    if (a->kind == PLACE_VARIABLE)
        return same_variable(a->root, b->root);
    return (a->offset == b->offset || a->offset == ANY_OFFSET || b->offset == ANY_OFFSET) &&
           may_be_same_object(a->parent, b->parent);
}
