/* Literals, and arithmetic on them, which also decides an #if. */
#include "front/safec/parser.h"

#include <string.h>

struct node *sc_constant(struct node *node, int64_t value)
{
    node->kind = NODE_CONSTANT;
    node->operation = OPERATION_NONE;
    node->name = NULL;
    node->flags |= FLAG_CONSTANT;
    node->value = value;
    node->count = 0;
    return node;
}

/* A leading zero does not make a number octal in SafeC. False for a float. */
static bool integer_value(const char *text, int64_t *value)
{
    static const guint bases[] = {['x'] = 16, ['b'] = 2, ['o'] = 8};
    char mark = g_ascii_tolower(text[1]);
    bool has_base = text[0] == '0' && (mark == 'x' || mark == 'b' || mark == 'o');
    char *suffix = NULL;
    *value = (int64_t)g_ascii_strtoull(has_base ? text + 2 : text, &suffix, has_base ? bases[(int)mark] : 10);
    return suffix[strspn(suffix, "uUlL")] == '\0';
}

static int64_t character_value(const char *text)
{
    static const char escapes[] = "a\ab\be\033f\fn\nr\rt\tv\v";
    if (text[1] != '\\')
        return (unsigned char)text[1];
    if (text[2] == 'x' || g_ascii_isdigit(text[2]))
        return (int64_t)g_ascii_strtoull(text + 2 + (text[2] == 'x'), NULL, text[2] == 'x' ? 16 : 8);
    const char *escape = g_ascii_islower(text[2]) ? strchr(escapes, text[2]) : NULL;
    return (unsigned char)(escape ? escape[1] : text[2]);
}

static bool continues_string(const struct parser *parser)
{
    const struct token *token = ahead(parser, 0);
    return token->kind == TOKEN_STRING || (is_name_token(token) && g_ascii_isupper(token->word->text[0]) &&
                                           !(token->flags & TOKEN_STARTS_LINE));
}

struct node *sc_parse_literal(struct parser *parser)
{
    const struct token *first = advance(parser);
    bool is_string = first->kind == TOKEN_STRING || is_name_token(first);
    while (is_string && continues_string(parser))
        advance(parser);
    struct node *node =
        sc_typed(sc_leaf(parser, NODE_LITERAL, first), is_string ? &sc_string_type : &sc_int_type);
    if (is_string)
        return node;
    if (first->kind == TOKEN_CHARACTER)
        return sc_constant(node, character_value(first->word->text));
    if (first->kind != TOKEN_NUMBER)
        return sc_constant(node, first->kind == TOKEN_TRUE);
    int64_t value = 0;
    if (!integer_value(first->word->text, &value))
        return sc_typed(node, &sc_float_type);
    return sc_constant(strpbrk(first->word->text, "lL") ? sc_typed(node, &sc_long_type) : node, value);
}

static bool compare(enum operation operation, int64_t a, int64_t b, int64_t *result)
{
    const bool answers[OPERATION_OTHER + 1] = {
        [OPERATION_EQUAL] = a == b,      [OPERATION_NOT_EQUAL] = a != b, [OPERATION_LESS] = (a < b),
        [OPERATION_LESS_EQUAL] = a <= b, [OPERATION_GREATER] = (a > b),  [OPERATION_GREATER_EQUAL] = a >= b,
        [OPERATION_AND] = a && b,        [OPERATION_OR] = a || b,
    };
    *result = answers[operation];
    return operation >= OPERATION_EQUAL && operation <= OPERATION_OR;
}

static bool calculate(const char *sign, int64_t a, int64_t b, int64_t *result)
{
    enum { BITS = 64 };
    switch (sign[1] && sign[1] != sign[0] ? '\0' : sign[0]) {
    case '+':
        return !__builtin_add_overflow(a, b, result);
    case '-':
        return !__builtin_sub_overflow(a, b, result);
    case '*':
        return !__builtin_mul_overflow(a, b, result);
    case '/':
    case '%':
        if (b == 0 || a == INT64_MIN)
            return false;
        *result = sign[0] == '/' ? a / b : a % b;
        return true;
    case '<':
    case '>':
        if (b < 0 || b >= BITS)
            return false;
        *result = sign[0] == '<' ? (int64_t)((uint64_t)a << b) : a >> b;
        return true;
    case '&':
        *result = a & b;
        return true;
    case '|':
    case '^':
        *result = sign[0] == '|' ? a | b : a ^ b;
        return true;
    default:
        return false;
    }
}

/* Signedness is not tracked, so a cast is folded only where it cannot change the value's meaning. */
static bool survives_cast(const struct type *type, int64_t value)
{
    if (type->kind != TYPE_SCALAR || type->size == 0)
        return false;
    return type->size >= sizeof(int32_t) ? value >= INT32_MIN && value <= INT32_MAX
                                         : value >= 0 && value <= INT8_MAX;
}

static struct node *fold_unary(struct node *node, char sign, int64_t value)
{
    if (node->kind == NODE_CAST)
        return survives_cast(node->type, value) ? sc_constant(node, value) : node;
    if (sign == '-')
        return sc_constant(node, (int64_t)(0 - (uint64_t)value));
    return sc_constant(node, sign == '!' ? !value : ~value);
}

struct node *sc_fold(struct node *node, const char *sign)
{
    const struct node *left = node->children[0];
    if (left->kind != NODE_CONSTANT)
        return node;
    if (node->count == 1)
        return fold_unary(node, sign[0], left->value);
    if ((node->operation == OPERATION_AND && !left->value) ||
        (node->operation == OPERATION_OR && left->value))
        return sc_constant(node, left->value != 0);
    const struct node *right = node->children[node->kind == NODE_CONDITIONAL && !left->value ? 2 : 1];
    if (!right || right->kind != NODE_CONSTANT)
        return node;
    int64_t result = right->value;
    bool is_known = node->kind == NODE_CONDITIONAL ||
                    compare(node->operation, left->value, right->value, &result) ||
                    calculate(sign, left->value, right->value, &result);
    return is_known ? sc_constant(node, result) : node;
}

bool sc_evaluate_condition(struct reading *reading, const GArray *tokens, bool *value)
{
    const struct token *first = (const struct token *)tokens->data;
    struct parser parser;
    sc_parser_open(&parser, reading, first, first + tokens->len - 1);
    const struct node *node = sc_parse_expression(&parser);
    bool is_sound = !parser.error && parser.at == parser.end && node->kind == NODE_CONSTANT;
    *value = is_sound && node->value != 0;
    sc_parser_close(&parser);
    return is_sound;
}
