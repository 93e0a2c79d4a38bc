/* The ASYNC_* and AWAIT* macros, read as statements of the language. */
#include "front/safec/parser.h"

static void append_spelling(GString *text, const struct token *token)
{
    if (text->len > 0 && !(token->flags & TOKEN_TOUCHES_PREVIOUS))
        g_string_append_c(text, ' ');
    if (token_is(token, "__LINE__"))
        g_string_append_printf(text, "%u", source_position(token->span.source, token->span.begin).line);
    else
        g_string_append(text, token->word ? token->word->text : "\"...\"");
}

/* The macros paste the number into a label, so its spelling counts and not its value. */
static const char *parse_number(struct parser *parser)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int depth = 0;
    for (int kind; (kind = next_kind(parser)) != TOKEN_END && kind != ';' && kind != '{' && kind != '}';) {
        if (kind == TOKEN_INVALID || (depth == 0 && (kind == ',' || kind == ')')))
            break;
        depth += (kind == '(') - (kind == ')');
        append_spelling(text, advance(parser));
    }
    if (text->len == 0)
        sc_fail(parser, "a number");
    return arena_string(parser->arena, text->str);
}

static void set_number(struct node *node, const char *number)
{
    node->name = number;
    bool is_plain = g_ascii_isdigit(number[0]) && (number[0] != '0' || number[1] == '\0');
    gint64 value = 0;
    if (is_plain && g_ascii_string_to_signed(number, 10, 0, G_MAXINT32, &value, NULL)) {
        node->value = value;
        node->flags |= FLAG_CONSTANT;
    }
}

static struct node *parse_next_argument(struct parser *parser)
{
    sc_expect(parser, ',');
    return sc_parse_value(parser);
}

static struct node *parse_begin(struct parser *parser, const struct token *first)
{
    struct node *state = sc_parse_value(parser);
    sc_expect(parser, ',');
    const char *number = parse_number(parser);
    sc_expect(parser, ')');
    struct node *node = SC_NODE(parser, NODE_ASYNC_BEGIN, first, state);
    set_number(node, number);
    return node;
}

static struct node *parse_await(struct parser *parser, const struct token *first)
{
    const char *number = parse_number(parser);
    struct node *destination = first->kind == TOKEN_AWAIT_INTO ? parse_next_argument(parser) : NULL;
    struct node *future = first->kind == TOKEN_ASYNC_YIELD ? NULL : parse_next_argument(parser);
    /* `.` works through a reference, so what is polled is the object behind it. */
    if (future && future->type->kind == TYPE_POINTER)
        future = future->kind == NODE_ADDRESS
                     ? future->children[0]
                     : sc_wrap(parser, NODE_DEREFERENCE, future, future->type->target);
    sc_expect(parser, ')');
    struct node *node = SC_NODE(parser, NODE_ASYNC_AWAIT, first, future, destination);
    set_number(node, number);
    return node;
}

static struct node *parse_call(struct parser *parser, const struct token *first)
{
    if (first->kind == TOKEN_ASYNC_END)
        return sc_leaf(parser, NODE_ASYNC_END, first);
    sc_expect(parser, '(');
    if (first->kind == TOKEN_ASYNC_BEGIN)
        return parse_begin(parser, first);
    if (first->kind != TOKEN_ASYNC_RETURN)
        return parse_await(parser, first);
    struct node *value = next_kind(parser) == ')' ? NULL : sc_parse_value(parser);
    sc_expect(parser, ')');
    return SC_NODE(parser, NODE_ASYNC_RETURN, first, value);
}

struct node *sc_parse_async(struct parser *parser)
{
    const struct token *first = advance(parser);
    struct node *node = parse_call(parser, first);
    node->owner = first->word->text;
    /* Only a user's macro that spells the statement is its expansion. */
    if (!first->body)
        node->expansion = (struct span){0};
    accept_kind(parser, ';');
    if (first->kind == TOKEN_AWAIT)
        parser->after_await = parser->at;
    return node;
}
