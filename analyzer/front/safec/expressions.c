/* Prefix and binary operators. */
#include "front/safec/parser.h"

enum precedence {
    BINDS_NOTHING,
    BINDS_ASSIGNMENT,
    BINDS_CONDITIONAL,
    BINDS_OR,
    BINDS_AND,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_EQUALITY,
    BINDS_ORDER,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
};

struct binary_operator {
    enum precedence precedence;
    enum operation operation;
    const char *sign;
    int tokens;
};

static const struct binary_operator operators[TOKEN_IF] = {
    ['='] = {.precedence = BINDS_ASSIGNMENT, .operation = OPERATION_NONE},
    ['?'] = {.precedence = BINDS_CONDITIONAL, .operation = OPERATION_NONE},
    [TOKEN_COMPOUND_ASSIGN] = {.precedence = BINDS_ASSIGNMENT, .operation = OPERATION_OTHER},
    [TOKEN_OR] = {.precedence = BINDS_OR, .operation = OPERATION_OR},
    [TOKEN_AND] = {.precedence = BINDS_AND, .operation = OPERATION_AND},
    ['|'] = {.precedence = BINDS_BIT_OR, .operation = OPERATION_OTHER},
    ['^'] = {.precedence = BINDS_BIT_XOR, .operation = OPERATION_OTHER},
    ['&'] = {.precedence = BINDS_BIT_AND, .operation = OPERATION_OTHER},
    [TOKEN_EQUAL] = {.precedence = BINDS_EQUALITY, .operation = OPERATION_EQUAL},
    [TOKEN_NOT_EQUAL] = {.precedence = BINDS_EQUALITY, .operation = OPERATION_NOT_EQUAL},
    ['<'] = {.precedence = BINDS_ORDER, .operation = OPERATION_LESS},
    [TOKEN_LESS_EQUAL] = {.precedence = BINDS_ORDER, .operation = OPERATION_LESS_EQUAL},
    [TOKEN_SHIFT_LEFT] = {.precedence = BINDS_SHIFT, .operation = OPERATION_OTHER},
    ['+'] = {.precedence = BINDS_SUM, .operation = OPERATION_ADD},
    ['-'] = {.precedence = BINDS_SUM, .operation = OPERATION_SUBTRACT},
    [TOKEN_ADD_VARIANT] = {.precedence = BINDS_SUM, .operation = OPERATION_OTHER},
    ['*'] = {.precedence = BINDS_PRODUCT, .operation = OPERATION_MULTIPLY},
    ['/'] = {.precedence = BINDS_PRODUCT, .operation = OPERATION_OTHER},
    ['%'] = {.precedence = BINDS_PRODUCT, .operation = OPERATION_OTHER},
    [TOKEN_MULTIPLY_VARIANT] = {.precedence = BINDS_PRODUCT, .operation = OPERATION_OTHER},
};

static bool touches(const struct parser *parser, int distance, int kind)
{
    const struct token *token = ahead(parser, distance);
    return token->kind == kind && (token->flags & TOKEN_TOUCHES_PREVIOUS);
}

static struct binary_operator operator_after_angle(const struct parser *parser)
{
    if (touches(parser, 1, '='))
        return (struct binary_operator){BINDS_ORDER, OPERATION_GREATER_EQUAL, ">=", 2};
    if (!touches(parser, 1, '>'))
        return (struct binary_operator){BINDS_ORDER, OPERATION_GREATER, ">", 1};
    if (touches(parser, 2, '='))
        return (struct binary_operator){BINDS_ASSIGNMENT, OPERATION_OTHER, ">>=", 3};
    return (struct binary_operator){BINDS_SHIFT, OPERATION_OTHER, ">>", 2};
}

static struct binary_operator upcoming_operator(const struct parser *parser)
{
    const struct token *token = ahead(parser, 0);
    if (token->kind == '>')
        return operator_after_angle(parser);
    if (is_word_token(token) || !token->word)
        return (struct binary_operator){0};
    struct binary_operator found = operators[token->kind];
    found.sign = token->word->text;
    found.tokens = 1;
    if (token->kind == TOKEN_COMPOUND_ASSIGN && found.sign[0] != '<')
        found.operation = operators[(int)found.sign[0]].operation;
    return found;
}

static const struct type *result_type(struct parser *parser, struct binary_operator binary,
                                      const struct type *left, const struct type *right)
{
    if (binary.operation >= OPERATION_EQUAL && binary.operation <= OPERATION_OR)
        return &sc_int_type;
    if (binary.precedence == BINDS_SUM && left->target && right->target)
        return &sc_long_type;
    const struct type *wider =
        right->target || (left->kind == TYPE_SCALAR && right->size > left->size) ? right : left;
    return wider->kind == TYPE_ARRAY ? sc_derived_type(parser, TYPE_POINTER, wider->target) : wider;
}

static struct node *parse_binary(struct parser *parser, enum precedence least);

static struct node *parse_conditional(struct parser *parser, const struct token *first,
                                      struct node *condition)
{
    struct node *then = next_kind(parser) == ':' ? NULL : sc_parse_expression(parser);
    sc_expect(parser, ':');
    struct node *otherwise = parse_binary(parser, BINDS_CONDITIONAL);
    struct node *node = SC_NODE(parser, NODE_CONDITIONAL, first, condition, then, otherwise);
    bool then_tells = then && then->type->kind != TYPE_UNKNOWN && then->kind != NODE_CONSTANT;
    return sc_fold(sc_typed(node, then_tells ? then->type : otherwise->type), "?");
}

static struct node *parse_right_side(struct parser *parser, const struct token *first, struct node *left,
                                     struct binary_operator binary)
{
    bool assigns = binary.precedence == BINDS_ASSIGNMENT;
    struct node *right = parse_binary(parser, assigns ? BINDS_ASSIGNMENT : binary.precedence + 1);
    struct node *node = SC_NODE(parser, assigns ? NODE_ASSIGN : NODE_BINARY, first, left, right);
    node->operation = binary.operation;
    node->name = binary.operation == OPERATION_OTHER ? binary.sign : NULL;
    if (assigns) {
        sc_type_list(parser, right, left->type);
        return sc_typed(node, left->type);
    }
    return sc_fold(sc_typed(node, result_type(parser, binary, left->type, right->type)), binary.sign);
}

static struct node *parse_binary(struct parser *parser, enum precedence least)
{
    const struct token *first = ahead(parser, 0);
    struct node *node = sc_parse_unary(parser);
    for (struct binary_operator binary; (binary = upcoming_operator(parser)).precedence >= least;) {
        if (!sc_descend(parser))
            break;
        parser->at += binary.tokens;
        node = binary.precedence == BINDS_CONDITIONAL ? parse_conditional(parser, first, node)
                                                      : parse_right_side(parser, first, node, binary);
        parser->depth--;
    }
    return node;
}

struct node *sc_parse_value(struct parser *parser)
{
    return parse_binary(parser, BINDS_ASSIGNMENT);
}

struct node *sc_parse_expression(struct parser *parser)
{
    const struct token *first = ahead(parser, 0);
    struct node *node = sc_parse_value(parser);
    while (accept_kind(parser, ',')) {
        struct node *right = sc_parse_value(parser);
        node = sc_typed(SC_NODE(parser, NODE_BINARY, first, node, right), right->type);
        node->operation = OPERATION_COMMA;
    }
    return node;
}

struct node *sc_parse_condition(struct parser *parser)
{
    sc_expect(parser, '(');
    struct node *condition = sc_parse_expression(parser);
    sc_expect(parser, ')');
    return condition;
}

static struct node *parse_cast(struct parser *parser)
{
    const struct token *first = advance(parser);
    const struct type *type = sc_parse_declarator(parser, sc_parse_type(parser)).type;
    sc_expect(parser, ')');
    if (next_kind(parser) == '{') {
        struct node *list = sc_parse_list(parser);
        sc_type_list(parser, list, type);
        return sc_parse_postfix(parser, first, sc_typed(SC_NODE(parser, NODE_TEMPORARY, first, list), type));
    }
    struct node *operand = sc_parse_unary(parser);
    return sc_fold(sc_typed(SC_NODE(parser, NODE_CAST, first, operand), type), "()");
}

static struct node *parse_prefixed(struct parser *parser)
{
    const struct token *first = advance(parser);
    struct node *operand = sc_parse_unary(parser);
    switch (first->kind) {
    case '+':
        return operand;
    case '&':
        return sc_typed(SC_NODE(parser, NODE_ADDRESS, first, operand),
                        sc_derived_type(parser, TYPE_POINTER, operand->type));
    case '*':
        return sc_typed(SC_NODE(parser, NODE_DEREFERENCE, first, operand), sc_target_type(operand->type));
    case TOKEN_TRY:
        return sc_typed(SC_NODE(parser, NODE_TRY, first, operand), operand->type);
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT:
        return sc_increment(parser, first, operand, first->kind);
    default:
        break;
    }
    struct node *node = SC_NODE(parser, NODE_UNARY, first, operand);
    node->operation = first->kind == '!' ? OPERATION_NOT : OPERATION_NEGATE;
    if (first->kind == '~') {
        node->operation = OPERATION_OTHER;
        node->name = "~";
    }
    return sc_fold(sc_typed(node, first->kind == '!' ? &sc_int_type : operand->type), first->word->text);
}

static bool is_prefix_operator(int kind)
{
    return kind == '+' || kind == '-' || kind == '!' || kind == '~' || kind == '&' || kind == '*' ||
           kind == TOKEN_TRY || kind == TOKEN_INCREMENT || kind == TOKEN_DECREMENT;
}

struct node *sc_parse_unary(struct parser *parser)
{
    const struct token *first = ahead(parser, 0);
    if (!sc_descend(parser))
        return sc_leaf(parser, NODE_OTHER, first);
    struct node *node = NULL;
    if (is_prefix_operator(first->kind))
        node = parse_prefixed(parser);
    else if (first->kind == '(' && sc_starts_cast(parser))
        node = parse_cast(parser);
    else
        node = sc_parse_postfix(parser, first, sc_parse_operand(parser));
    parser->depth--;
    return node;
}
