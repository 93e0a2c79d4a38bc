/* Blocks, loops, labels and jumps. */
#include "front/safec/parser.h"

static void push_statement(struct parser *parser);

/* Passes over the rest of a broken statement, but not over a block or an await, which may be sound. */
static void recover(struct parser *parser, const struct token *first)
{
    sc_function_problem(parser->reading, parser->function, parser->error_span, parser->error);
    parser->error = NULL;
    if (parser->at == first && advance(parser)->kind == ';')
        return;
    for (int kind; (kind = next_kind(parser)) != TOKEN_END && kind != '{' && kind != '}';) {
        if (is_async_token(parser->at) || advance(parser)->kind == ';')
            return;
    }
}

void sc_push_statements(struct parser *parser, bool until_case)
{
    for (int kind; (kind = next_kind(parser)) != '}' && kind != TOKEN_END;) {
        if (until_case && (kind == TOKEN_CASE || kind == TOKEN_DEFAULT))
            return;
        const struct token *first = parser->at;
        guint base = parser->nodes->len;
        push_statement(parser);
        if (parser->error) {
            g_ptr_array_set_size(parser->nodes, (gint)base);
            recover(parser, first);
        }
    }
}

static struct node *parse_block(struct parser *parser)
{
    const struct token *open = ahead(parser, 0);
    guint base = parser->nodes->len;
    guint scope = parser->bindings->len;
    sc_expect(parser, '{');
    sc_push_statements(parser, false);
    sc_expect(parser, '}');
    sc_close_scope(parser, scope);
    return sc_gather(parser, NODE_BLOCK, open, base);
}

static struct node *implicit_block(struct parser *parser, const struct token *first, guint base)
{
    struct node *block = sc_gather(parser, NODE_BLOCK, first, base);
    block->flags |= FLAG_IMPLICIT;
    return block;
}

struct node *sc_parse_statement(struct parser *parser)
{
    const struct token *first = ahead(parser, 0);
    GPtrArray *nodes = parser->nodes;
    guint base = nodes->len;
    guint scope = parser->bindings->len;
    push_statement(parser);
    bool declares = parser->bindings->len > scope;
    sc_close_scope(parser, scope);
    if (nodes->len == base + 1 && !declares)
        return g_ptr_array_steal_index_fast(nodes, base);
    return implicit_block(parser, first, base);
}

static struct node *parse_if(struct parser *parser)
{
    const struct token *first = advance(parser);
    bool is_compile_time = accept_kind(parser, TOKEN_CONST);
    struct node *condition = sc_parse_condition(parser);
    struct node *then = sc_parse_statement(parser);
    struct node *otherwise = accept_kind(parser, TOKEN_ELSE) ? sc_parse_statement(parser) : NULL;
    struct node *node = SC_NODE(parser, NODE_IF, first, condition, then, otherwise);
    node->flags |= is_compile_time ? FLAG_COMPILE_TIME : 0;
    return node;
}

static struct node *parse_while(struct parser *parser, const char *label)
{
    const struct token *first = advance(parser);
    struct node *condition = sc_parse_condition(parser);
    struct node *body = sc_parse_statement(parser);
    struct node *node = SC_NODE(parser, NODE_WHILE, first, condition, body);
    node->name = label;
    return node;
}

static struct node *parse_do(struct parser *parser)
{
    const struct token *first = advance(parser);
    struct node *body = sc_parse_statement(parser);
    if (!accept_kind(parser, TOKEN_WHILE))
        sc_fail(parser, "'while'");
    struct node *condition = sc_parse_condition(parser);
    struct node *node = SC_NODE(parser, NODE_DO, first, condition, body);
    sc_expect(parser, ';');
    return node;
}

static struct node *parse_part(struct parser *parser, int closer)
{
    struct node *part = next_kind(parser) == closer ? NULL : sc_parse_expression(parser);
    sc_expect(parser, closer);
    return part;
}

static struct node *parse_for(struct parser *parser, const char *label)
{
    const struct token *first = advance(parser);
    guint base = parser->nodes->len;
    guint scope = parser->bindings->len;
    sc_expect(parser, '(');
    if (sc_starts_declaration(parser))
        sc_push_declaration(parser);
    else if (!accept_kind(parser, ';'))
        sc_push(parser, parse_part(parser, ';'));
    struct node *condition = parse_part(parser, ';');
    struct node *step = parse_part(parser, ')');
    struct node *body = sc_parse_statement(parser);
    sc_close_scope(parser, scope);
    struct node *loop = SC_NODE(parser, NODE_FOR, first, condition, body, step);
    loop->name = label;
    if (parser->nodes->len == base)
        return loop;
    sc_push(parser, loop);
    return implicit_block(parser, first, base);
}

static struct node *parse_jump(struct parser *parser, enum node_kind kind)
{
    const struct token *first = advance(parser);
    const struct token *name =
        kind == NODE_GOTO || is_name_token(ahead(parser, 0)) ? sc_expect_name(parser) : NULL;
    struct node *node = sc_leaf(parser, kind, first);
    node->name = name ? name->word->text : NULL;
    parser->has_labels |= kind == NODE_GOTO;
    return node;
}

static struct node *parse_return(struct parser *parser)
{
    const struct token *first = advance(parser);
    struct node *value = next_kind(parser) == ';' ? NULL : sc_parse_expression(parser);
    sc_type_list(parser, value, parser->function->result);
    return SC_NODE(parser, NODE_RETURN, first, value);
}

static struct node *parse_defer(struct parser *parser)
{
    const struct token *first = advance(parser);
    struct node *body = sc_parse_statement(parser);
    struct node *node = SC_NODE(parser, NODE_DEFER, first, body);
    node->flags |= first->kind == TOKEN_ERRDEFER ? FLAG_ON_ERROR : 0;
    return node;
}

/* A statement that ends in a semicolon, up to that semicolon. */
static struct node *parse_simple_statement(struct parser *parser)
{
    const struct token *first = ahead(parser, 0);
    switch (first->kind) {
    case ';':
        return sc_leaf(parser, NODE_EMPTY, first);
    case TOKEN_BREAK:
        return parse_jump(parser, NODE_BREAK);
    case TOKEN_CONTINUE:
        return parse_jump(parser, NODE_CONTINUE);
    case TOKEN_GOTO:
        return parse_jump(parser, NODE_GOTO);
    case TOKEN_RETURN:
        return parse_return(parser);
    case TOKEN_ASM:
        return sc_parse_assembly(parser);
    case TOKEN_STATIC_ASSERT:
        advance(parser);
        sc_skip_brackets(parser, '(');
        return sc_leaf(parser, NODE_EMPTY, first);
    default:
        return sc_parse_expression(parser);
    }
}

/* `label` is the one just before, which names a loop. */
static struct node *parse_by_keyword(struct parser *parser, const char *label)
{
    switch (next_kind(parser)) {
    case TOKEN_UNSAFE:
        advance(parser);
        return parse_block(parser);
    case '{':
        return parse_block(parser);
    case TOKEN_IF:
        return parse_if(parser);
    case TOKEN_WHILE:
        return parse_while(parser, label);
    case TOKEN_DO:
        return parse_do(parser);
    case TOKEN_FOR:
        return parse_for(parser, label);
    case TOKEN_SWITCH:
        return sc_parse_switch(parser);
    case TOKEN_MATCH:
        return sc_parse_match(parser, false);
    case TOKEN_DEFER:
    case TOKEN_ERRDEFER:
        return parse_defer(parser);
    default:
        break;
    }
    if (is_async_token(ahead(parser, 0)))
        return sc_parse_async(parser);
    struct node *node = parse_simple_statement(parser);
    sc_expect(parser, ';');
    return node;
}

/* Gives the last label. One that names a loop is no goto target, and gets no node. */
static const char *push_labels(struct parser *parser)
{
    const char *name = NULL;
    while (is_name_token(ahead(parser, 0)) && ahead(parser, 1)->kind == ':') {
        const struct token *token = advance(parser);
        struct node *label = sc_leaf(parser, NODE_LABEL, token);
        name = label->name = token->word->text;
        advance(parser);
        if (next_kind(parser) == TOKEN_WHILE || next_kind(parser) == TOKEN_FOR)
            break;
        parser->has_labels = true;
        sc_push(parser, label);
    }
    return name;
}

static void push_statement(struct parser *parser)
{
    if (!sc_descend(parser))
        return;
    /* AWAIT ends in an `if` of its own, so an `else` after it runs once the wait is over. */
    if (next_kind(parser) == TOKEN_ELSE && parser->at == parser->after_await)
        advance(parser);
    const char *label = push_labels(parser);
    if (sc_starts_declaration(parser))
        sc_push_declaration(parser);
    else if (!label || next_kind(parser) != '}')
        sc_push(parser, parse_by_keyword(parser, label));
    parser->depth--;
}
