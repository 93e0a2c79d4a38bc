#include "shapes/scopes.h"

/* In SafeC each run of statements between two labels of a switch is a scope. */
static bool is_fenced_off(const struct node *declaration, const struct node *await)
{
    for (const struct node *node = declaration; node && !node_is_within(await, node);
         node = node_next_sibling(node)) {
        if (node->kind == NODE_CASE || node->kind == NODE_DEFAULT)
            return true;
    }
    return false;
}

static bool is_mentioned_after(const struct node *start, const struct node *block,
                               const struct variable *variable)
{
    for (const struct node *node = start; node; node = node_after(node, block)) {
        if (node_mentions(node, variable))
            return true;
    }
    return false;
}

const struct point *await_in_scope(const struct coroutine *coroutine, const struct variable *variable)
{
    const struct node *declaration = variable->declaration;
    const struct step *step = step_at(coroutine->graph, declaration);
    if (!step || step->is_in_prologue || !coroutine->dispatch)
        return NULL;
    const struct point *point = first_point_in_scope(coroutine, declaration);
    const struct node *owner = declaration->parent->parent;
    /* With an unused binding, the await in the arm is the only fault. */
    if (owner && owner->kind == NODE_MATCH && point &&
        !is_mentioned_after(point->label, declaration->parent, variable))
        return NULL;
    return point && !(owner && owner->kind == NODE_SWITCH && is_fenced_off(declaration, point->label)) ? point
                                                                                                       : NULL;
}
