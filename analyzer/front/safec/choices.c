/* `switch` and `match`. */
#include "front/safec/parser.h"

static struct node *parse_case_label(struct parser *parser)
{
    const struct token *first = advance(parser);
    struct node *label = sc_leaf(parser, first->kind == TOKEN_CASE ? NODE_CASE : NODE_DEFAULT, first);
    const struct node *value = first->kind == TOKEN_CASE ? sc_parse_value(parser) : NULL;
    if (value && (accept_kind(parser, TOKEN_RANGE) || accept_kind(parser, TOKEN_ELLIPSIS))) {
        sc_parse_value(parser);
    } else if (value && value->kind == NODE_CONSTANT) {
        label->flags |= FLAG_CONSTANT;
        label->value = value->value;
    }
    sc_expect(parser, ':');
    return label;
}

/* The statements between two labels are a scope, which needs a block only if they declare something. */
static void push_case_run(struct parser *parser)
{
    const struct token *first = ahead(parser, 0);
    guint base = parser->nodes->len;
    guint scope = parser->bindings->len;
    sc_push_statements(parser, true);
    if (parser->bindings->len == scope)
        return;
    sc_close_scope(parser, scope);
    struct node *block = sc_gather(parser, NODE_BLOCK, first, base);
    block->flags |= FLAG_IMPLICIT;
    sc_push(parser, block);
}

struct node *sc_parse_switch(struct parser *parser)
{
    const struct token *first = advance(parser);
    struct node *operand = sc_parse_condition(parser);
    const struct token *open = ahead(parser, 0);
    guint base = parser->nodes->len;
    sc_expect(parser, '{');
    for (int kind; (kind = next_kind(parser)) != '}' && kind != TOKEN_END;) {
        if (kind == TOKEN_CASE || kind == TOKEN_DEFAULT)
            sc_push(parser, parse_case_label(parser));
        else
            push_case_run(parser);
    }
    sc_expect(parser, '}');
    struct node *body = sc_gather(parser, NODE_BLOCK, open, base);
    return SC_NODE(parser, NODE_SWITCH, first, operand, body);
}

/* What the patterns of one match cover. */
struct match {
    const struct type *subject;
    bool has_default, has_some, has_none, has_true, has_false;
    GHashTable *named;     /* the enumerators or variants that patterns name */
    uint32_t alternatives; /* how many their enum or union has; 0 if unknown */
};

struct arm {
    bool is_all_constants;
    const struct token *binding;
    const struct type *binding_type;
};

static void parse_binding(struct parser *parser, struct arm *arm, const struct type *type)
{
    arm->is_all_constants = false;
    if (!accept_kind(parser, '('))
        return;
    arm->binding = next_kind(parser) == ')' ? NULL : sc_expect_name(parser);
    arm->binding_type = type;
    sc_expect(parser, ')');
}

static void parse_variant_pattern(struct parser *parser, struct match *match, struct arm *arm)
{
    if (!is_word_token(ahead(parser, 0))) {
        sc_fail(parser, "a name");
        return;
    }
    const struct word *name = advance(parser)->word;
    const struct type *subject =
        match->subject->kind == TYPE_POINTER ? match->subject->target : match->subject;
    const struct field *field = sc_find_field(parser, subject, name->text);
    if (field) {
        match->alternatives = unit_record(parser->reading->unit, subject->name)->fields->len;
        g_hash_table_add(match->named, (void *)name);
    }
    parse_binding(parser, arm, field ? field->type : &unknown_type);
}

static void push_case(struct parser *parser, const struct token *pattern, int64_t value)
{
    struct node *label = sc_leaf(parser, NODE_CASE, pattern);
    label->flags |= FLAG_CONSTANT;
    label->value = value;
    sc_push(parser, label);
}

/* A short range is spelled out, so that rules can tell which arm a state takes. Both ends are in it. */
static bool push_range(struct parser *parser, const struct token *pattern, const struct node *low,
                       const struct node *high)
{
    enum { LONGEST_RANGE = 32 };
    if (low->kind != NODE_CONSTANT || high->kind != NODE_CONSTANT || low->value < 0 ||
        high->value < low->value || high->value - low->value > LONGEST_RANGE)
        return false;
    for (int64_t offset = 0; offset <= high->value - low->value; offset++)
        push_case(parser, pattern, low->value + offset);
    return true;
}

static void push_value_pattern(struct parser *parser, struct match *match, struct arm *arm)
{
    const struct token *first = ahead(parser, 0);
    const struct node *value = sc_parse_unary(parser);
    const struct token *last = parser->at - 1;
    if (accept_kind(parser, TOKEN_RANGE) || accept_kind(parser, TOKEN_ELLIPSIS)) {
        arm->is_all_constants &= push_range(parser, first, value, sc_parse_unary(parser));
        return;
    }
    const struct symbol *symbol =
        last->word ? sc_find_symbol(parser, last->word, SYMBOL_ENUMERATOR, NULL) : NULL;
    if (symbol) {
        match->alternatives = *symbol->enumerator_count;
        g_hash_table_add(match->named, last->word);
    }
    match->has_true |= first->kind == TOKEN_TRUE;
    match->has_false |= first->kind == TOKEN_FALSE;
    arm->is_all_constants &= value->kind == NODE_CONSTANT;
    push_case(parser, first, value->value);
}

static void push_pattern(struct parser *parser, struct match *match, struct arm *arm)
{
    const struct token *first = ahead(parser, 0);
    bool is_some = token_is(first, "some");
    if (is_some || token_is(first, "none") || token_is(first, "null")) {
        advance(parser);
        match->has_some |= is_some;
        match->has_none |= !is_some;
        parse_binding(parser, arm, match->subject);
    } else if (accept_kind(parser, '.')) {
        parse_variant_pattern(parser, match, arm);
    } else {
        push_value_pattern(parser, match, arm);
    }
}

static void push_patterns(struct parser *parser, struct match *match)
{
    const struct token *first = ahead(parser, 0);
    if (accept_kind(parser, TOKEN_DEFAULT)) {
        match->has_default = true;
        sc_push(parser, sc_leaf(parser, NODE_DEFAULT, first));
        return;
    }
    if (!accept_kind(parser, TOKEN_CASE))
        sc_fail(parser, "'case' or 'default'");
    guint base = parser->nodes->len;
    struct arm arm = {.is_all_constants = true};
    do
        push_pattern(parser, match, &arm);
    while (accept_kind(parser, ','));
    if (!arm.is_all_constants)
        g_ptr_array_set_size(parser->nodes, (gint)base);
    if (!arm.binding)
        return;
    struct node *declaration = sc_declare_local(parser, arm.binding, arm.binding_type);
    struct node *value = sc_typed(sc_leaf(parser, NODE_OTHER, arm.binding), arm.binding_type);
    node_set_children(parser->arena, declaration, &value, 1);
    sc_push(parser, declaration);
}

static struct node *parse_arm(struct parser *parser, struct match *match, bool is_expression)
{
    const struct token *first = ahead(parser, 0);
    guint base = parser->nodes->len;
    guint scope = parser->bindings->len;
    push_patterns(parser, match);
    sc_expect(parser, ':');
    struct node *body = is_expression ? sc_parse_value(parser) : sc_parse_statement(parser);
    sc_push(parser, body);
    sc_close_scope(parser, scope);
    struct node *arm = sc_typed(sc_gather(parser, NODE_BLOCK, first, base), body->type);
    arm->flags |= FLAG_IMPLICIT;
    return arm;
}

/* A macro of several statements is one arm to its user, and the rules must get to see an await in it. */
static void push_rest_of_macro(struct parser *parser, struct node *arm)
{
    guint base = parser->nodes->len;
    for (uint32_t i = 0; i < arm->count; i++)
        sc_push(parser, arm->children[i]);
    const struct span *call = parser->at[-1].expansion;
    while (call && ahead(parser, 0)->expansion == call && next_kind(parser) != TOKEN_CASE &&
           next_kind(parser) != TOKEN_DEFAULT && next_kind(parser) != '}')
        sc_push(parser, sc_parse_statement(parser));
    if (parser->nodes->len > base + arm->count)
        node_set_children(parser->arena, arm, (struct node **)parser->nodes->pdata + base,
                          parser->nodes->len - base);
    g_ptr_array_set_size(parser->nodes, (gint)base);
}

static bool is_exhaustive(const struct match *match)
{
    return match->has_default || (match->has_some && match->has_none) ||
           (match->has_true && match->has_false) ||
           (match->alternatives > 0 && g_hash_table_size(match->named) >= match->alternatives);
}

struct node *sc_parse_match(struct parser *parser, bool is_expression)
{
    const struct token *first = advance(parser);
    guint base = parser->nodes->len;
    struct node *subject = sc_parse_condition(parser);
    sc_push(parser, subject);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    struct match match = {.subject = subject->type, .named = named};
    const struct type *type = &unknown_type;
    sc_expect(parser, '{');
    while (next_kind(parser) != '}' && !parser->error) {
        struct node *arm = parse_arm(parser, &match, is_expression);
        if (!is_expression)
            push_rest_of_macro(parser, arm);
        sc_push(parser, arm);
        type = is_expression && type->kind == TYPE_UNKNOWN ? arm->type : type;
        if (!accept_kind(parser, ','))
            accept_kind(parser, ';');
    }
    sc_expect(parser, '}');
    struct node *node = sc_typed(sc_gather(parser, NODE_MATCH, first, base), type);
    node->flags |= is_exhaustive(&match) || is_expression ? FLAG_EXHAUSTIVE : 0;
    return node;
}
