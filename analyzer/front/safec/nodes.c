/* Making nodes, placed where the user typed them. */
#include "front/safec/parser.h"

struct span sc_span_from(const struct parser *parser, const struct token *first)
{
    if (first == &parser->end_token || parser->at <= first)
        return first->span;
    const struct token *last = parser->at - 1;
    struct span span = span_join(first->span, last->span);
    /* A range that begins or ends inside a macro call takes in the whole call, so that its brackets pair. */
    if (first->expansion != last->expansion) {
        span = first->expansion && !span_contains(*first->expansion, span)
                   ? span_join(span, *first->expansion)
                   : span;
        span = last->expansion && !span_contains(*last->expansion, span) ? span_join(span, *last->expansion)
                                                                         : span;
    }
    return span;
}

struct node *sc_leaf(struct parser *parser, enum node_kind kind, const struct token *first)
{
    struct node *node = node_new(parser->arena, kind, sc_span_from(parser, first));
    if (first->expansion)
        node->expansion = *first->expansion;
    node->flags = first->body ? FLAG_FROM_MACRO : 0;
    return node;
}

struct node *sc_node(struct parser *parser, enum node_kind kind, const struct token *first,
                     struct node *const *children, uint32_t count)
{
    struct node *node = sc_leaf(parser, kind, first);
    node_set_children(parser->arena, node, children, count);
    return node;
}

struct node *sc_gather(struct parser *parser, enum node_kind kind, const struct token *first, guint base)
{
    GPtrArray *nodes = parser->nodes;
    if (nodes->len == base)
        return sc_leaf(parser, kind, first);
    struct node *node = sc_node(parser, kind, first, (struct node **)nodes->pdata + base, nodes->len - base);
    g_ptr_array_set_size(nodes, (gint)base);
    return node;
}

void sc_push(struct parser *parser, struct node *node)
{
    g_ptr_array_add(parser->nodes, node);
}

struct node *sc_typed(struct node *node, const struct type *type)
{
    node->type = type;
    return node;
}

struct node *sc_wrap(struct parser *parser, enum node_kind kind, struct node *child, const struct type *type)
{
    return sc_typed(node_wrap(parser->arena, kind, child), type);
}
