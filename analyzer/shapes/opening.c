/* Tells a coroutine by its begin macro alone, so that one with no suspension is checked too. */
#include "shapes/recognise.h"

bool is_left_open_by_macro(const struct node *dispatch)
{
    return node_is_from_macro(dispatch) && dispatch->span.end > dispatch->expansion.end;
}

/* Who made the labels of a switch that a macro opens. */
struct labels {
    bool has_own;        /* that macro made one */
    bool has_own_zero;   /* `case 0` or `default` */
    bool has_other_case; /* another macro made one */
    bool has_typed;
};

static struct labels labels_of(const struct node *dispatch)
{
    struct labels labels = {0};
    const struct node *body = node_child(dispatch, 1);
    FOR_EACH_NODE(node, body) {
        if ((node->kind != NODE_CASE && node->kind != NODE_DEFAULT) ||
            node_ancestor(node, NODE_SWITCH) != dispatch)
            continue;
        bool is_own = same_expansion(node, dispatch);
        labels.has_typed |= !node_is_from_macro(node);
        labels.has_own |= is_own;
        labels.has_own_zero |= is_own && node->value == 0;
        /* An end macro may have a case for the finished state. */
        labels.has_other_case |=
            !is_own && node->kind == NODE_CASE && node->expansion.end < dispatch->span.end;
    }
    return labels;
}

/* Macros also open a switch to take a statement, as `switch (0) case 0:` does, and to catch a longjmp. */
static bool may_read_saved_state(const struct coroutine *coroutine)
{
    const struct node *dispatch = coroutine->dispatch;
    const struct node *operand = strip_casts(node_child(dispatch, 0));
    if (!operand || constant_value(operand, &(int64_t){0}))
        return false;
    for (const struct node *outer = dispatch; (outer = node_ancestor(outer, NODE_SWITCH));) {
        if (node_is_from_macro(outer))
            return false;
    }
    const struct node *body = function_body(coroutine->function);
    FOR_EACH_NODE(node, body) {
        if (same_expansion(node, dispatch) && (effects_by_name(node) & EFFECT_SETJMP))
            return false;
    }
    return true;
}

/* `if (saved) goto *saved;`, which an interpreter's threaded dispatch does not have. */
bool is_guarded_jump(const struct node *jump)
{
    const struct node *guard = node_ancestor(jump, NODE_IF);
    const struct node *test = guard && same_expansion(guard, jump) ? guard->children[0] : NULL;
    FOR_EACH_NODE(node, test) {
        if (same_expression(node, node_child(jump, 0)))
            return true;
    }
    return false;
}

/* `goto *(&&start + saved); start:` */
static bool has_own_start(const struct node *jump)
{
    const struct node *next = node_next_sibling(jump);
    return next && next->kind == NODE_LABEL && same_expansion(next, jump) && !jump->parent->parent;
}

bool is_opened_by_macro(const struct coroutine *coroutine)
{
    const struct node *dispatch = coroutine->dispatch;
    if (coroutine->mechanism == MECHANISM_COMPUTED)
        return node_is_from_macro(dispatch) && (is_guarded_jump(dispatch) || has_own_start(dispatch));
    if (coroutine->mechanism != MECHANISM_CASE || !is_left_open_by_macro(dispatch))
        return false;
    struct labels labels = labels_of(dispatch);
    if (labels.has_typed || !labels.has_own)
        return false;
    const struct place *state = coroutine->state;
    if (state && (!state->is_in_frame || state->type->is_class) && labels.has_own_zero)
        return true;
    /* A switch with nothing to choose from has no other purpose. */
    return !labels.has_other_case && may_read_saved_state(coroutine);
}
