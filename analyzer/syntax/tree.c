#include "syntax/tree.h"

#include <string.h>

const struct type unknown_type = {.kind = TYPE_UNKNOWN};

struct node *node_new(struct arena *arena, enum node_kind kind, struct span span)
{
    struct node *node = ARENA_NEW(arena, struct node);
    node->kind = kind;
    node->span = span;
    node->type = &unknown_type;
    return node;
}

void node_set_children(struct arena *arena, struct node *node, struct node *const *children, uint32_t count)
{
    struct node **copy = ARENA_ARRAY(arena, struct node *, count);
    for (uint32_t i = 0; i < count; i++) {
        copy[i] = children[i];
        if (copy[i]) {
            copy[i]->parent = node;
            copy[i]->index = i;
        }
    }
    node->children = copy;
    node->count = count;
}

struct node *node_child(const struct node *node, uint32_t index)
{
    return index < node->count ? node->children[index] : NULL;
}

static struct node *first_child_from(const struct node *node, uint32_t index)
{
    for (; index < node->count; index++) {
        if (node->children[index])
            return node->children[index];
    }
    return NULL;
}

struct node *node_next_sibling(const struct node *node)
{
    return node->parent ? first_child_from(node->parent, node->index + 1) : NULL;
}

uint32_t call_argument_count(const struct node *call)
{
    return call->count > 0 ? call->count - 1 : 0;
}

struct node *call_argument(const struct node *call, uint32_t index)
{
    return node_child(call, index + 1);
}

struct node *node_after(const struct node *node, const struct node *root)
{
    for (; node && node != root; node = node->parent) {
        struct node *sibling = node_next_sibling(node);
        if (sibling)
            return sibling;
    }
    return NULL;
}

struct node *node_next(const struct node *node, const struct node *root)
{
    struct node *child = first_child_from(node, 0);
    return child ? child : node_after(node, root);
}

bool node_is_within(const struct node *node, const struct node *ancestor)
{
    while (node && node != ancestor)
        node = node->parent;
    return node != NULL;
}

const struct node *node_ancestor(const struct node *node, enum node_kind kind)
{
    do
        node = node->parent;
    while (node && node->kind != kind);
    return node;
}

bool node_is_loop(const struct node *node)
{
    return node->kind == NODE_WHILE || node->kind == NODE_DO || node->kind == NODE_FOR;
}

const struct node *strip_casts(const struct node *node)
{
    while (node && node->kind == NODE_CAST)
        node = node_child(node, 0);
    return node;
}

bool same_expansion(const struct node *a, const struct node *b)
{
    return a->expansion.source && span_equal(a->expansion, b->expansion);
}

bool constant_value(const struct node *node, int64_t *value)
{
    node = strip_casts(node);
    if (node && node->kind == NODE_UNARY && node->operation == OPERATION_NEGATE &&
        constant_value(node->children[0], value)) {
        *value = (int64_t)(0 - (uint64_t)*value);
        return true;
    }
    if (!node || node->kind != NODE_CONSTANT)
        return false;
    *value = node->value;
    return true;
}

bool node_is_object(const struct node *node)
{
    return node->kind == NODE_VARIABLE || node->kind == NODE_MEMBER || node->kind == NODE_INDEX ||
           node->kind == NODE_DEREFERENCE;
}

bool node_mentions(const struct node *root, const struct variable *variable)
{
    FOR_EACH_NODE(node, root) {
        if (node->kind == NODE_VARIABLE && node->variable == variable)
            return true;
    }
    return false;
}

static bool is_statement_position(const struct node *node)
{
    switch (node->parent->kind) {
    case NODE_BLOCK:
    case NODE_DEFER:
        return true;
    case NODE_IF:
        return node->index > 0;
    case NODE_WHILE:
    case NODE_DO:
    case NODE_FOR:
    case NODE_SWITCH:
        return node->index == 1;
    default:
        return false;
    }
}

const struct node *statement_of(const struct node *node)
{
    while (node->parent && !is_statement_position(node))
        node = node->parent;
    return node;
}

bool same_expression(const struct node *a, const struct node *b)
{
    a = strip_casts(a);
    b = strip_casts(b);
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind || a->operation != b->operation || a->count != b->count || a->value != b->value ||
        a->variable != b->variable || g_strcmp0(a->name, b->name) != 0)
        return false;
    if (a->kind == NODE_LITERAL)
        return a->span.source && b->span.source &&
               a->span.end - a->span.begin == b->span.end - b->span.begin &&
               memcmp(a->span.source->text + a->span.begin, b->span.source->text + b->span.begin,
                      a->span.end - a->span.begin) == 0;
    for (uint32_t i = 0; i < a->count; i++) {
        if (!same_expression(a->children[i], b->children[i]))
            return false;
    }
    return true;
}

bool node_is_label(const struct node *node)
{
    return node->kind == NODE_CASE || node->kind == NODE_DEFAULT || node->kind == NODE_LABEL;
}

bool node_is_from_macro(const struct node *node)
{
    return (node->flags & FLAG_FROM_MACRO) != 0;
}

struct node *node_wrap(struct arena *arena, enum node_kind kind, struct node *child)
{
    struct node *node = node_new(arena, kind, child->span);
    node->expansion = child->expansion;
    node->flags = child->flags & FLAG_FROM_MACRO;
    node_set_children(arena, node, &child, 1);
    return node;
}
