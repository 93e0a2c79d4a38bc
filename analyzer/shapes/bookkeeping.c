#include "shapes/bookkeeping.h"

#include "base/each.h"

GPtrArray *variables_of(struct function *function)
{
    GPtrArray *variables = g_ptr_array_new();
    for (uint32_t i = 0; i < function->parameter_count; i++)
        g_ptr_array_add(variables, function->parameters[i]);
    const struct node *body = function_body(function);
    FOR_EACH_NODE(node, body) {
        if (node->kind == NODE_DECLARE && node->variable->storage != STORAGE_GLOBAL)
            g_ptr_array_add(variables, node->variable);
    }
    return variables;
}

bool is_state_variable(const struct coroutine *coroutine, const struct variable *variable)
{
    const struct function *function = coroutine->function;
    if (!coroutine->state)
        return function->parameter_count > 0 && function->parameters[0] == variable;
    const struct variable *root = coroutine->state->root;
    return root == variable || node_mentions(root->declaration, variable);
}

bool is_bookkeeping(const struct coroutine *coroutine, const struct variable *variable,
                    const struct step *write)
{
    const struct step *declaration = step_at(coroutine->graph, variable->declaration);
    if (!declaration || !declaration->is_in_prologue)
        return false;
    /* A macro that writes the whole function is the user's, and so are its variables. */
    const struct node *dispatch = coroutine->dispatch;
    if (variable->from_macro && !(dispatch && span_contains(dispatch->expansion, dispatch->span) &&
                                  same_expansion(dispatch, write->node)))
        return write->is_from_macro;
    const struct node *next = write->kind == STEP_STORE && is_constant(write->value, NULL) && write->edges
                                  ? write->edges->to->node
                                  : NULL;
    for (guint i = 0; next && i < coroutine->points->len; i++) {
        const struct point *point = coroutine->points->pdata[i];
        const struct node *test = point->is_by_hand ? node_next_sibling(point->label) : NULL;
        while (test && test->kind == NODE_EMPTY)
            test = node_next_sibling(test);
        if (test && test->kind == NODE_IF && node_mentions(test->children[0], variable) &&
            node_is_within(next, point->store))
            return true;
    }
    return false;
}
