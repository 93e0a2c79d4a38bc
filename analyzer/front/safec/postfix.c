/* What may follow an operand: members, indexes, slices, calls, `!`, `++` and `--`. */
#include "front/safec/parser.h"

struct node *sc_increment(struct parser *parser, const struct token *first, struct node *target, int sign)
{
    struct node *one = sc_typed(sc_constant(sc_leaf(parser, NODE_CONSTANT, first), 1), &sc_int_type);
    struct node *node = sc_typed(SC_NODE(parser, NODE_ASSIGN, first, target, one), target->type);
    node->operation = sign == TOKEN_INCREMENT ? OPERATION_ADD : OPERATION_SUBTRACT;
    return node;
}

/* `.` works through any number of references. */
static struct node *object_behind(struct parser *parser, struct node *operand, bool is_arrow)
{
    enum { MOST_REFERENCES = 4 };
    if (is_arrow && operand->type->kind != TYPE_RECORD && operand->type->kind != TYPE_POINTER)
        return sc_wrap(parser, NODE_DEREFERENCE, operand, sc_target_type(operand->type));
    for (int i = 0; i < MOST_REFERENCES && operand->type->kind == TYPE_POINTER; i++)
        operand = sc_wrap(parser, NODE_DEREFERENCE, operand, operand->type->target);
    return operand;
}

/* These belong to an optional itself, even to an optional reference. */
static bool is_optional_method(const struct token *name)
{
    return name->kind == TOKEN_DEFAULT || token_is(name, "is_none") || token_is(name, "is_some") ||
           token_is(name, "is_null");
}

static struct node *parse_member(struct parser *parser, const struct token *first, struct node *operand)
{
    bool is_arrow = advance(parser)->kind == TOKEN_ARROW;
    const struct token *token = ahead(parser, 0);
    if (!is_word_token(token) && token->kind != TOKEN_NUMBER) {
        sc_fail(parser, "a member's name");
        return operand;
    }
    const char *name = advance(parser)->word->text;
    bool is_called = next_kind(parser) == '(';
    const struct type *holder = operand->type->kind == TYPE_POINTER ? operand->type->target : operand->type;
    bool has_method = is_called && sc_find_method(parser, holder->name, name);
    if (is_called && is_optional_method(token) && !has_method)
        return sc_parse_optional_call(parser, first, operand, name);
    struct node *object = object_behind(parser, operand, is_arrow);
    const struct field *field = sc_find_field(parser, object->type, name);
    if (is_called && (has_method || !field))
        return sc_parse_method_call(parser, first, object, name);
    struct node *node = SC_NODE(parser, NODE_MEMBER, first, object);
    node->name = name;
    if (object->type->kind == TYPE_SLICE && g_str_equal(name, "len"))
        return sc_typed(node, &sc_long_type);
    return sc_typed(node, field ? field->type : &unknown_type);
}

static struct node *parse_index(struct parser *parser, const struct token *first, struct node *operand)
{
    advance(parser);
    const struct type *element = sc_target_type(operand->type);
    struct node *from = next_kind(parser) == TOKEN_RANGE ? NULL : sc_parse_expression(parser);
    if (!accept_kind(parser, TOKEN_RANGE)) {
        sc_expect(parser, ']');
        return sc_typed(SC_NODE(parser, NODE_INDEX, first, operand, from), element);
    }
    struct node *to = next_kind(parser) == ']' ? NULL : sc_parse_expression(parser);
    sc_expect(parser, ']');
    return sc_typed(SC_NODE(parser, NODE_SLICE, first, operand, from, to),
                    sc_derived_type(parser, TYPE_SLICE, element));
}

struct node *sc_parse_postfix(struct parser *parser, const struct token *first, struct node *operand)
{
    for (;;) {
        switch (next_kind(parser)) {
        case '.':
        case TOKEN_ARROW:
            operand = parse_member(parser, first, operand);
            break;
        case '[':
            operand = parse_index(parser, first, operand);
            break;
        case '(':
            operand = sc_parse_indirect_call(parser, first, operand);
            break;
        case '!':            /* ?T is T in the tree, so forcing it changes nothing */
        case TOKEN_ELLIPSIS: /* nor does spreading a pack */
            if (next_kind(parser) == TOKEN_ELLIPSIS && ahead(parser, 1)->kind != ')' &&
                ahead(parser, 1)->kind != ',')
                return operand;
            advance(parser);
            break;
        case TOKEN_INCREMENT:
        case TOKEN_DECREMENT:
            operand = sc_increment(parser, first, operand, advance(parser)->kind);
            operand->flags |= FLAG_POSTFIX;
            break;
        default:
            return operand;
        }
    }
}
