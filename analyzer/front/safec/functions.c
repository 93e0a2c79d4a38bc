/* Function signatures, and the joining of a definition with its declaration. */
#include "front/safec/parser.h"

#include <string.h>

enum { LONGEST_OPERATOR = 3 };

struct signature {
    struct path path;
    const struct type *owner; /* NULL for a free function */
    bool is_const;
};

/* The token after a function's name, which may be qualified or an operator's; NULL if there is no name. */
static const struct token *after_name(const struct parser *parser, const struct token **name)
{
    const struct token *at = ahead(parser, 0);
    if (!is_name_token(at) && at->kind != TOKEN_NEW && at->kind != TOKEN_DEFAULT && at->kind != TOKEN_MATCH)
        return NULL;
    for (;;) {
        const struct token *next = peek_at(parser, at + 1)->kind == '<' && at->kind != TOKEN_OPERATOR
                                       ? sc_after_brackets(parser, at + 1)
                                       : at + 1;
        if (!next || peek_at(parser, next)->kind != TOKEN_SCOPE || !is_word_token(peek_at(parser, next + 1)))
            break;
        at = next + 1;
    }
    *name = at++;
    if ((*name)->kind != TOKEN_OPERATOR || peek_at(parser, at)->kind == TOKEN_END)
        return at;
    do
        at++;
    while (at - *name <= LONGEST_OPERATOR && peek_at(parser, at)->kind != '(' && at < parser->end);
    return at;
}

bool sc_starts_function(const struct parser *parser)
{
    const struct token *name = NULL;
    const struct token *after = after_name(parser, &name);
    return after && peek_at(parser, after)->kind == '(';
}

static void parse_name(struct parser *parser, struct function *function, struct signature *signature)
{
    const struct token *first = parser->at;
    const struct token *name = first;
    parser->at = after_name(parser, &name);
    signature->path = (struct path){.first = first, .name = name};
    if (name != first)
        signature->path.qualifier = name[-2].kind == '>' ? first->word : name[-2].word;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const struct token *at = name; at < parser->at; at++)
        g_string_append(text, at->word ? at->word->text : "");
    function->name = sc_word(parser->reading->lexicon, text->str)->text;
    function->span = name->span;
}

static struct variable *new_parameter(struct parser *parser, const char *name, struct span span,
                                      const struct type *type)
{
    struct variable *variable = ARENA_NEW(parser->arena, struct variable);
    *variable = (struct variable){.name = name, .span = span, .type = type, .storage = STORAGE_PARAMETER};
    return variable;
}

static struct variable *parse_parameter(struct parser *parser)
{
    const struct token *first = ahead(parser, 0);
    const struct type *type = sc_parse_type(parser);
    accept_kind(parser, TOKEN_ELLIPSIS);
    const struct token *start = ahead(parser, 0);
    struct declarator declarator = sc_parse_declarator(parser, type);
    accept_kind(parser, TOKEN_ELLIPSIS);
    type = declarator.type;
    if (type->kind == TYPE_ARRAY)
        type = sc_derived_type(parser, TYPE_POINTER, type->target);
    if (!declarator.name)
        return new_parameter(parser, "", sc_span_from(parser, first), type);
    struct variable *variable =
        new_parameter(parser, declarator.name->word->text, declarator.name->span, type);
    sc_place_variable(parser, variable, declarator.name, (struct declaration_parts){first, start, start});
    return variable;
}

static void parse_parameters(struct parser *parser, struct function *function, GPtrArray *parameters)
{
    sc_expect(parser, '(');
    if (next_kind(parser) == TOKEN_VOID && ahead(parser, 1)->kind == ')')
        advance(parser);
    while (next_kind(parser) != ')' && !parser->error) {
        function->is_variadic = accept_kind(parser, TOKEN_ELLIPSIS);
        if (!function->is_variadic)
            g_ptr_array_add(parameters, parse_parameter(parser));
        if (!accept_kind(parser, ','))
            break;
    }
    sc_expect(parser, ')');
}

static void parse_trailers(struct parser *parser, struct function *function, struct signature *signature)
{
    for (;;) {
        const struct token *token = ahead(parser, 0);
        bool has_brackets =
            token->kind == TOKEN_ATTRIBUTE || token->kind == TOKEN_ASM || token->kind == TOKEN_IF;
        if (!has_brackets && token->kind != TOKEN_CONST && !token_is(token, "consume"))
            return;
        advance(parser);
        if (has_brackets)
            sc_skip_brackets(parser, '(');
        signature->is_const |= token->kind == TOKEN_CONST;
        function->never_returns |= sc_mentions_noreturn(token, parser->at);
    }
}

/* `static` is written in the struct and not on the definition. With no struct in sight, the body tells. */
static bool has_self(const struct function *function, const struct function *declared, bool is_static)
{
    const struct definition *definition = function->origin;
    if (!function->owner || declared)
        return declared && declared->is_method;
    if (!definition)
        return !is_static;
    bool constructs =
        g_str_equal(function->name, "new") || g_strcmp0(function->result->name, function->owner) == 0;
    return definition->uses_self || !(is_static || constructs);
}

static void keep_parameters(struct parser *parser, struct function *function,
                            const struct signature *signature, GPtrArray *parameters)
{
    const struct variable *first = parameters->len > 0 ? parameters->pdata[0] : NULL;
    if (function->is_method && signature->owner && !(first && g_str_equal(first->name, "self"))) {
        struct type *record = ARENA_NEW(parser->arena, struct type);
        *record = *signature->owner;
        record->is_const = signature->is_const;
        g_ptr_array_insert(
            parameters, 0,
            new_parameter(parser, "self", function->span, sc_derived_type(parser, TYPE_POINTER, record)));
    }
    function->parameter_count = parameters->len;
    function->parameters = ARENA_ARRAY(parser->arena, struct variable *, parameters->len);
    for (guint i = 0; i < parameters->len; i++)
        function->parameters[i] = parameters->pdata[i];
}

/* With a header missing, nothing else shows a coroutine that is written with that header's macros. */
static bool returns_poll(const struct function *function)
{
    return function->result && g_strcmp0(function->result->name, "Poll") == 0;
}

static void add_definition(struct parser *parser, struct function *function)
{
    struct reading *reading = parser->reading;
    const struct definition *definition = function->origin;
    function->is_checked = parser->root == 1 && sc_is_checked(reading, function->span.source);
    g_ptr_array_add(reading->unit->functions, function);
    parser->last_defined = function;
    reading->has_coroutine |= (definition->has_async_macro || returns_poll(function)) && function->is_checked;
    if (function->owner && definition->has_async_macro)
        g_hash_table_add(reading->coroutine_owners, (void *)function->owner);
    if (function->owner && function->is_checked && !function->is_plain)
        g_hash_table_add(reading->checked_owners, (void *)function->owner);
}

static void declare(struct parser *parser, struct function *function, const struct signature *signature,
                    bool is_static, GPtrArray *parameters)
{
    struct word *word = function->owner ? sc_method_word(parser, function->owner, function->name)
                                        : sc_word(parser->reading->lexicon, function->name);
    struct symbol *earlier = sc_find_symbol(parser, word, SYMBOL_FUNCTION, NULL);
    const char *space = function->owner ? "" : parser->space;
    if (!function->owner && signature->path.qualifier)
        space = arena_printf(parser->arena, "%s%s::", space, signature->path.qualifier->text);
    earlier = earlier && g_str_equal(earlier->space, space) ? earlier : NULL;
    function->is_method = has_self(function, earlier ? earlier->function : NULL, is_static);
    function->never_returns |= earlier && earlier->function->never_returns;
    keep_parameters(parser, function, signature, parameters);

    /* A header without a guard may be read twice. */
    if (earlier && (span_equal(earlier->function->span, function->span) ||
                    (!function->origin && earlier->root == parser->root)))
        return;
    struct symbol *symbol = sc_add_symbol(parser, word, SYMBOL_FUNCTION, function->span);
    symbol->function = function;
    symbol->space = space;
    symbol->is_private = is_static && !function->owner && sc_is_private_place(parser, function->span);
    if (function->origin)
        add_definition(parser, function);
}

static void find_owner(struct parser *parser, struct function *function, struct signature *signature,
                       const struct record *record)
{
    const struct word *qualifier = signature->path.qualifier;
    signature->owner = record ? sc_record_type(parser, record->name) : sc_owner_type(parser, signature->path);
    if (!signature->owner && qualifier && !sc_find_symbol(parser, qualifier, SYMBOL_NAMESPACE, NULL))
        signature->owner = sc_record_type(parser, qualifier->text);
    function->owner = signature->owner ? signature->owner->name : NULL;
    const char *prefix = qualifier ? qualifier->text : function->owner;
    function->title = function->owner ? sc_method_word(parser, prefix, function->name)->text : function->name;
}

void sc_parse_function(struct parser *parser, const struct token *first, const struct specifiers *specifiers,
                       struct record *record)
{
    struct function *function = ARENA_NEW(parser->arena, struct function);
    struct signature signature = {0};
    g_autoptr(GPtrArray) parameters = g_ptr_array_new();
    function->result = specifiers->type;
    function->never_returns = specifiers->never_returns;
    parse_name(parser, function, &signature);
    find_owner(parser, function, &signature, record);
    parse_parameters(parser, function, parameters);
    parse_trailers(parser, function, &signature);
    if (record)
        g_ptr_array_add(record->method_names, (void *)function->name);
    if (next_kind(parser) == '{' && !parser->function)
        sc_skim_body(parser, function);
    else
        sc_expect(parser, ';');
    function->extent = sc_span_from(parser, first);
    if (!parser->error)
        declare(parser, function, &signature, specifiers->is_static, parameters);
}
