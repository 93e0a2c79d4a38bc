/* The smallest expressions: names, brackets, lists and the operators that are words. */
#include "front/safec/parser.h"

static struct node *variable_node(struct parser *parser, const struct token *first, struct variable *variable)
{
    struct node *node = sc_typed(sc_leaf(parser, NODE_VARIABLE, first), variable->type);
    node->variable = variable;
    return node;
}

static struct variable *undeclared_variable(struct parser *parser, const struct token *name)
{
    struct symbol *symbol = sc_find_symbol(parser, name->word, SYMBOL_UNDECLARED, NULL);
    if (symbol)
        return symbol->variable;
    symbol = sc_add_symbol(parser, name->word, SYMBOL_UNDECLARED, name->span);
    symbol->variable = ARENA_NEW(parser->arena, struct variable);
    *symbol->variable =
        (struct variable){.name = name->word->text, .type = &unknown_type, .storage = STORAGE_GLOBAL};
    return symbol->variable;
}

static struct node *function_node(struct parser *parser, struct path path, struct function *function)
{
    struct node *node = sc_leaf(parser, NODE_FUNCTION, path.first);
    node->name = function->name;
    node->function = function;
    return node;
}

/* `Shape.circle(3)` makes a tagged union, and `Colour.Red` is an enumerator. */
static void take_dotted_member(struct parser *parser, struct path *path)
{
    if (next_kind(parser) != '.' || !is_word_token(ahead(parser, 1)) || sc_names_value(parser, path->name) ||
        !sc_names_type(parser, path->name))
        return;
    advance(parser);
    path->qualifier = path->name->word;
    path->name = advance(parser);
}

static const struct symbol *find_value(struct parser *parser, struct path path)
{
    bool is_in_enum = path.qualifier && sc_find_symbol(parser, path.qualifier, SYMBOL_TYPE, NULL);
    return is_in_enum ? sc_find_symbol(parser, path.name->word, SYMBOL_ENUMERATOR, NULL)
                      : sc_find_symbol(parser, path.name->word, SYMBOL_VALUES, path.qualifier);
}

static struct node *parse_name(struct parser *parser)
{
    struct path path = sc_parse_path(parser);
    const struct binding *binding = path.qualifier ? NULL : sc_find_binding(path.name);
    if (binding && binding->variable)
        return variable_node(parser, path.first, binding->variable);
    take_dotted_member(parser, &path);
    const struct symbol *symbol = find_value(parser, path);
    if (symbol && symbol->variable)
        return variable_node(parser, path.first, symbol->variable);
    if (next_kind(parser) == '(')
        return sc_parse_named_call(parser, path);
    if (symbol && symbol->function)
        return function_node(parser, path, symbol->function);
    if (symbol || token_is(path.name, "__LINE__")) {
        struct node *node = sc_typed(sc_leaf(parser, NODE_LITERAL, path.first), &sc_int_type);
        if (!symbol)
            return sc_constant(node, source_position(node->span.source, node->span.begin).line);
        return symbol->has_value ? sc_constant(node, symbol->value) : node;
    }
    const struct type *owner = sc_owner_type(parser, path);
    struct function *method = owner ? sc_find_method(parser, owner->name, path.name->word->text) : NULL;
    return method ? function_node(parser, path, method)
                  : variable_node(parser, path.first, undeclared_variable(parser, path.name));
}

/* `(a)` is a itself, and `(a, b)` a tuple. */
static struct node *parse_brackets(struct parser *parser)
{
    const struct token *first = advance(parser);
    struct node *node = sc_parse_value(parser);
    if (accept_kind(parser, ')'))
        return node;
    guint base = parser->nodes->len;
    sc_push(parser, node);
    while (accept_kind(parser, ','))
        sc_push(parser, sc_parse_value(parser));
    sc_expect(parser, ')');
    return sc_typed(sc_gather(parser, NODE_LIST, first, base), sc_record_type(parser, "tuple"));
}

/* Only a designator of one step names what it writes: `.a.b = 1` is some part of the whole. */
static struct node *parse_element(struct parser *parser)
{
    const struct token *first = ahead(parser, 0);
    int steps = 0;
    for (;; steps++) {
        if (next_kind(parser) == '.' && is_word_token(ahead(parser, 1)))
            parser->at += 2;
        else if (next_kind(parser) == '[')
            sc_skip_brackets(parser, '[');
        else
            break;
    }
    if (steps > 0)
        sc_expect(parser, '=');
    struct node *value = sc_parse_value(parser);
    if (steps != 1 || first->kind != '.')
        return value;
    struct node *node = sc_typed(SC_NODE(parser, NODE_DESIGNATED, first, value), value->type);
    node->name = first[1].word->text;
    return node;
}

struct node *sc_parse_list(struct parser *parser)
{
    const struct token *first = advance(parser);
    guint base = parser->nodes->len;
    while (next_kind(parser) != '}') {
        sc_push(parser, parse_element(parser));
        if (!accept_kind(parser, ','))
            break;
    }
    sc_expect(parser, '}');
    return sc_gather(parser, NODE_LIST, first, base);
}

static const struct type *element_type(const struct parser *parser, const struct type *whole,
                                       const struct node *element)
{
    const struct record *record = unit_record(parser->reading->unit, whole->name);
    if (!record)
        return sc_target_type(whole);
    if (element->kind != NODE_DESIGNATED) {
        bool is_in_order =
            element->index < record->fields->len && element->parent->children[0]->kind != NODE_DESIGNATED;
        return is_in_order ? ((const struct field *)record->fields->pdata[element->index])->type
                           : &unknown_type;
    }
    const struct field *field = sc_find_field(parser, whole, element->name);
    return field ? field->type : &unknown_type;
}

void sc_type_list(const struct parser *parser, struct node *value, const struct type *type)
{
    if (!value || value->kind != NODE_LIST || value->type->kind != TYPE_UNKNOWN)
        return;
    value->type = type;
    for (uint32_t i = 0; i < value->count; i++) {
        struct node *element = value->children[i];
        struct node *inner = element->kind == NODE_DESIGNATED ? element->children[0] : element;
        if (inner->kind == NODE_LIST)
            sc_type_list(parser, inner, element_type(parser, type, element));
    }
}

static struct node *parse_unevaluated(struct parser *parser)
{
    const struct token *first = advance(parser);
    accept_kind(parser, TOKEN_ELLIPSIS);
    if (next_kind(parser) == '(')
        sc_skip_brackets(parser, '(');
    else
        sc_parse_unary(parser);
    return sc_typed(sc_leaf(parser, NODE_LITERAL, first), &sc_long_type);
}

/* The count in `new T[n]` is an expression, so the type is read only up to the bracket. */
static const struct type *parse_allocated_type(struct parser *parser)
{
    const struct token *end = parser->end;
    const struct token *at = parser->at;
    for (int angles = 0; !parser->error && at < end; at++) {
        angles += (at->kind == '<') - (at->kind == '>');
        bool is_in_type =
            angles > 0 || is_word_token(at) || at->kind == '>' || at->kind == '*' || at->kind == TOKEN_SCOPE;
        if (!is_in_type || at->kind == ';' || at - parser->at > LONGEST_TYPE_ARGUMENTS)
            break;
    }
    if (at > parser->at && at < end && at->kind == '[')
        parser->end = at;
    const struct type *type = sc_parse_type(parser);
    parser->end = end;
    return type;
}

static struct node *parse_new(struct parser *parser)
{
    const struct token *first = advance(parser);
    const char *region = next_kind(parser) == '<' ? sc_parse_region(parser) : NULL;
    struct type *type = ARENA_NEW(parser->arena, struct type);
    *type = (struct type){.kind = TYPE_POINTER, .region = region, .target = parse_allocated_type(parser)};
    struct node *count = NULL;
    if (accept_kind(parser, '[')) {
        count = sc_parse_expression(parser);
        sc_expect(parser, ']');
    }
    struct node *node = sc_typed(SC_NODE(parser, NODE_NEW, first, count), type);
    node->name = region;
    return node;
}

/* Which association of a _Generic is chosen is not worked out: its value may be any of them. */
static struct node *parse_selection(struct parser *parser)
{
    const struct token *first = advance(parser);
    guint base = parser->nodes->len;
    sc_expect(parser, '(');
    sc_parse_value(parser);
    while (accept_kind(parser, ',')) {
        if (!accept_kind(parser, TOKEN_DEFAULT))
            sc_parse_type(parser);
        sc_expect(parser, ':');
        sc_push(parser, sc_parse_value(parser));
    }
    sc_expect(parser, ')');
    return sc_gather(parser, NODE_OTHER, first, base);
}

static struct node *parse_markup(struct parser *parser)
{
    const struct token *first = advance(parser);
    guint base = parser->nodes->len;
    while (accept_kind(parser, '{')) {
        sc_push(parser, sc_parse_expression(parser));
        sc_expect(parser, '}');
    }
    if (!accept_kind(parser, TOKEN_MARKUP_END))
        sc_fail(parser, "a closing tag");
    return sc_typed(sc_gather(parser, NODE_OTHER, first, base), sc_record_type(parser, "String"));
}

struct node *sc_parse_operand(struct parser *parser)
{
    const struct token *first = ahead(parser, 0);
    switch (first->kind) {
    case TOKEN_NUMBER:
    case TOKEN_CHARACTER:
    case TOKEN_STRING:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        return sc_parse_literal(parser);
    case '(':
        return parse_brackets(parser);
    case '{':
        return sc_parse_list(parser);
    case TOKEN_SIZEOF:
        return parse_unevaluated(parser);
    case TOKEN_NEW:
        return parse_new(parser);
    case TOKEN_MATCH:
        return sc_parse_match(parser, true);
    case TOKEN_ARENA_CALL:
        return sc_parse_arena_call(parser);
    case TOKEN_SELECTION:
        return parse_selection(parser);
    case TOKEN_MARKUP:
        return parse_markup(parser);
    default:
        break;
    }
    /* A name next to a string is a macro of an unread header, such as PRId64. */
    if (is_name_token(first))
        return ahead(parser, 1)->kind == TOKEN_STRING ? sc_parse_literal(parser) : parse_name(parser);
    sc_fail(parser, "an expression");
    return sc_leaf(parser, NODE_OTHER, first);
}
