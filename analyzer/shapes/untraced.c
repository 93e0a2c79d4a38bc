/* Points whose label has no store of its own value that can be traced to the dispatch. */
#include "shapes/recognise.h"

static bool holds_constant(const struct node *statement, int64_t number)
{
    FOR_EACH_NODE(node, statement) {
        if (node->kind == NODE_CONSTANT && node->value == number)
            return true;
    }
    return false;
}

static bool holds_address(const struct node *statement, const struct node *label)
{
    FOR_EACH_NODE(node, statement) {
        if (node->kind == NODE_LABEL_ADDRESS && g_strcmp0(node->name, label->name) == 0)
            return true;
    }
    return false;
}

static bool uses_value(const struct node *statement, const struct node *label)
{
    if (label->kind == NODE_LABEL)
        return holds_address(statement, label);
    return (label->flags & FLAG_CONSTANT) && holds_constant(statement, label->value);
}

static const struct node *first_jump(const struct node *statement)
{
    FOR_EACH_NODE(node, statement) {
        if (node->kind == NODE_RETURN || node->kind == NODE_GOTO || node->kind == NODE_THROW ||
            (node == statement && (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE)))
            return node;
    }
    return NULL;
}

const struct node *previous_statement(const struct node *node)
{
    for (uint32_t i = node->index; i-- > 0;) {
        const struct node *before = node->parent->children[i];
        if (before && before->kind != NODE_EMPTY && (before->kind != NODE_BLOCK || before->count > 0) &&
            !(before->kind == NODE_BLOCK && before->count == 1 && before->children[0]->kind == NODE_EMPTY))
            return before;
    }
    return NULL;
}

/* The statement that a label's macro call runs before `node`, which may be outside the macro's inner braces.
 */
static const struct node *own_statement_before(const struct node *node, const struct node *label)
{
    while (node->parent->kind != NODE_BLOCK || !previous_statement(node)) {
        node = node->parent;
        if (!node->parent || !same_expansion(node, label) || node->kind == NODE_SWITCH)
            return NULL;
    }
    const struct node *before = previous_statement(node);
    return same_expansion(before, label) ? before : NULL;
}

static bool has_step(const struct node *statement)
{
    return statement->kind == NODE_CALL || statement->kind == NODE_ASSIGN;
}

struct lead_in lead_in_of(const struct node *label)
{
    struct lead_in lead_in = {0};
    const struct node *nearest = own_statement_before(label, label);
    for (const struct node *before = nearest; before; before = own_statement_before(before, label)) {
        /* A table that one macro call writes has cases ahead of its returns. */
        if (node_is_label(before))
            return (struct lead_in){0};
        bool uses = uses_value(before, label);
        const struct node *start = has_step(before) ? before : first_jump(before);
        if (start && (!lead_in.uses_value || !lead_in.start))
            lead_in.start = start;
        lead_in.uses_value |= uses;
        lead_in.stores |= before->kind == NODE_ASSIGN;
        lead_in.computes |=
            before->kind == NODE_CALL ||
            (before->kind == NODE_ASSIGN &&
             (before->operation != OPERATION_NONE || !constant_value(before->children[1], &(int64_t){0})));
    }
    lead_in.returns = nearest && nearest->kind == NODE_RETURN;
    return lead_in;
}

const struct node *saving_call_after(const struct node *label)
{
    const struct node *test = node_next_sibling(label);
    while (test && test->kind == NODE_EMPTY)
        test = node_next_sibling(test);
    if (!test || !same_expansion(test, label) || (test->kind != NODE_IF && test->kind != NODE_WHILE))
        return NULL;
    FOR_EACH_NODE(node, test) {
        const struct node *call =
            node->kind == NODE_RETURN && node->parent->kind == NODE_BLOCK ? previous_statement(node) : NULL;
        if (call && call->kind == NODE_CALL && uses_value(call, label))
            return call;
    }
    return NULL;
}

bool has_case(const struct node *dispatch, int64_t number)
{
    FOR_EACH_NODE(node, dispatch) {
        if (node->kind == NODE_CASE && (!(node->flags & FLAG_CONSTANT) || node->value == number) &&
            node_ancestor(node, NODE_SWITCH) == dispatch)
            return true;
    }
    return false;
}

static bool is_stored_elsewhere(const struct node *dispatch, const struct node *store, int64_t number)
{
    FOR_EACH_NODE(node, dispatch) {
        if (node != store && node->kind == NODE_ASSIGN &&
            same_expression(node->children[0], store->children[0]) &&
            holds_constant(node->children[1], number))
            return true;
    }
    return false;
}

/* Code that stores the finished state and returns may also have a case after it, which other code enters. */
bool is_meant_for(const struct node *store, const struct node *label, const struct node *dispatch)
{
    int64_t number = 0;
    return constant_value(store->children[1], &number) && number > 0 && label->value > 0 &&
           !is_stored_elsewhere(dispatch, store, number) &&
           !is_stored_elsewhere(dispatch, store, label->value);
}
