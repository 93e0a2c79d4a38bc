/* Points whose label has no store of its own value that can be traced to the dispatch. */
#include "flow/recognise.h"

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

static const struct node *first_return(const struct node *statement)
{
    FOR_EACH_NODE(node, statement) {
        if (node->kind == NODE_RETURN)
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

struct lead_in lead_in_of(const struct node *label)
{
    struct lead_in lead_in = {0};
    const struct node *nearest = previous_statement(label);
    for (const struct node *before = nearest; before && same_expansion(before, label);
         before = previous_statement(before)) {
        /* A table that one macro call writes has cases ahead of its returns. */
        if (node_is_label(before))
            return (struct lead_in){0};
        lead_in.departure = lead_in.departure ? lead_in.departure : first_return(before);
        lead_in.uses_value |= uses_value(before, label);
        lead_in.may_save |=
            before->kind == NODE_CALL ||
            (before->kind == NODE_ASSIGN &&
             (before->operation != OPERATION_NONE || !constant_value(before->children[1], &(int64_t){0})));
    }
    lead_in.always_departs = nearest && lead_in.departure == nearest;
    return lead_in;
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
