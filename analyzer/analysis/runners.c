#include "analysis/runners.h"

#include "analysis/uses.h"
#include "base/each.h"
#include "shapes/coroutine.h"

enum { DEEPEST_CALLER = 4 };

static bool may_repeat(const struct node *node)
{
    int64_t repeats = 1;
    for (; node->parent; node = node->parent) {
        if (node_is_loop(node) && !(constant_value(node_child(node, 0), &repeats) && repeats == 0))
            return true;
    }
    FOR_EACH_NODE(jump, node) {
        if (jump->kind == NODE_GOTO)
            return true;
    }
    return false;
}

static bool is_constructor(const struct function *function)
{
    return function->owner && g_str_equal(function->owner, function->name);
}

static bool is_start_up_code(struct use code, bool is_on_own_object, unsigned depth)
{
    if (may_repeat(code.node))
        return false;
    if (is_entry_point(code.function) || is_constructor(code.function))
        return is_entry_point(code.function) || is_on_own_object;
    g_autoptr(GPtrArray) uses = depth < DEEPEST_CALLER ? uses_of_function(code.program, code.function) : NULL;
    const struct use *use = uses && uses->len == 1 ? uses->pdata[0] : NULL;
    return use && use->function && use->node->kind == NODE_CALL &&
           is_start_up_code(*use, is_on_own_object, depth + 1);
}

bool runs_at_start_up(const struct graph *graph, const struct node *code, const struct place *place)
{
    const struct function *function = graph->function;
    bool is_own_member = function->is_method && place && place->root == function->parameters[0];
    return is_start_up_code((struct use){graph->program, graph->function, code}, is_own_member, 0);
}

bool does_only_at_start_up(const struct graph *graph, step_test *test, const struct place *place)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->is_reachable && test(step, place) && !runs_at_start_up(graph, step->node, place))
            return false;
    }
    return true;
}

static bool has_only_such_callers(const struct graph *graph, caller_test *test, const void *data,
                                  unsigned depth)
{
    g_autoptr(GPtrArray) uses =
        depth < DEEPEST_CALLER ? visible_uses_of_function(graph->program, graph->function) : NULL;
    for (guint i = 0; uses && i < uses->len; i++) {
        const struct use *use = uses->pdata[i];
        if (use->node->kind != NODE_CALL || !has_readable_body(use->function))
            return false;
        const struct graph *caller = flow_of(use->program, use->function);
        if (!test(caller, data) && !runs_at_start_up(caller, use->node, NULL) &&
            (first_coroutine_of(use->program, use->function) ||
             !has_only_such_callers(caller, test, data, depth + 1)))
            return false;
    }
    return uses && uses->len > 0;
}

bool is_run_only_by(const struct graph *graph, caller_test *test, const void *data)
{
    return has_only_such_callers(graph, test, data, 0);
}

bool is_helper_of(const struct function *helper, struct function *caller)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(reached, caller);
    FOR_EACH(struct function *, function, reached) {
        const struct node *body = own_body(function);
        FOR_EACH_NODE(node, body) {
            if (node->kind != NODE_CALL || !node->function || !g_hash_table_add(seen, node->function))
                continue;
            if (same_function(node->function, helper))
                return true;
            g_ptr_array_add(reached, node->function);
        }
    }
    return false;
}
