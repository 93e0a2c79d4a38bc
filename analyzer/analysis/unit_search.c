#include "analysis/unit_search.h"

#include "base/each.h"
#include "shapes/coroutine.h"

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

bool is_called_in_unit(struct program *program, const struct function *function)
{
    g_autoptr(GPtrArray) calls = find_all_in_unit(program, is_call, NULL);
    FOR_EACH(const struct step *, call, calls) {
        if (call->callee == function)
            return true;
    }
    return false;
}

bool same_variable(const struct variable *a, const struct variable *b)
{
    return a == b ||
           (a->storage == STORAGE_GLOBAL && b->storage == STORAGE_GLOBAL && g_str_equal(a->name, b->name));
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
