/* The declarations of a file, outside function bodies. */
#include "front/safec/parser.h"

#include <string.h>

enum { LONGEST_NAMESPACE_PATH = 1024 };

static void parse_items(struct parser *parser);

static void parse_braced_items(struct parser *parser)
{
    const struct token *open = ahead(parser, 0);
    sc_expect(parser, '{');
    if (parser->error || !sc_descend(parser))
        return;
    parse_items(parser);
    parser->depth--;
    if (!accept_kind(parser, '}'))
        sc_file_problem(parser->reading, open->span, "", "syntax error: this '{' is not closed; add its '}'");
}

static void parse_namespace(struct parser *parser)
{
    const char *outer = parser->space;
    advance(parser);
    while (is_name_token(ahead(parser, 0))) {
        const struct token *name = advance(parser);
        if (strlen(parser->space) + name->word->length > LONGEST_NAMESPACE_PATH) {
            sc_fail_with(
                parser, name->span,
                arena_printf(
                    parser->arena,
                    "the namespace's full name is longer than %d bytes, which is the limit; shorten it",
                    LONGEST_NAMESPACE_PATH));
            break;
        }
        if (!sc_find_symbol(parser, name->word, SYMBOL_NAMESPACE, NULL))
            sc_add_symbol(parser, name->word, SYMBOL_NAMESPACE, name->span);
        parser->space = arena_printf(parser->arena, "%s%s::", parser->space, name->word->text);
        accept_kind(parser, TOKEN_SCOPE);
    }
    parse_braced_items(parser);
    parser->space = outer;
}

static void parse_newtype(struct parser *parser)
{
    advance(parser);
    const struct token *name = advance(parser);
    sc_expect(parser, '=');
    const struct type *type = sc_parse_type(parser);
    sc_add_symbol(parser, name->word, SYMBOL_TYPE, name->span)->type = type;
    sc_expect(parser, ';');
}

/* A trait or a region says nothing that the analysis needs. */
static void skip_braced_item(struct parser *parser)
{
    while (is_name_token(ahead(parser, 0)) || (next_kind(parser) && strchr(":+,<>", next_kind(parser))))
        advance(parser);
    sc_skip_brackets(parser, '{');
}

static void declare_global(struct parser *parser, struct declarator declarator,
                           const struct specifiers *specifiers)
{
    const struct token *name = declarator.name;
    if (specifiers->is_typedef) {
        sc_add_symbol(parser, name->word, SYMBOL_TYPE, name->span)->type = declarator.type;
        return;
    }
    const struct symbol *earlier = sc_find_symbol(parser, name->word, SYMBOL_VARIABLE, NULL);
    if (earlier && g_str_equal(earlier->space, parser->space) &&
        (!specifiers->is_static || earlier->root == parser->root))
        return;
    struct symbol *symbol = sc_add_symbol(parser, name->word, SYMBOL_VARIABLE, name->span);
    symbol->is_private = specifiers->is_static && sc_is_private_place(parser, name->span);
    symbol->variable = ARENA_NEW(parser->arena, struct variable);
    *symbol->variable = (struct variable){
        .name = name->word->text, .span = name->span, .type = declarator.type, .storage = STORAGE_GLOBAL};
    symbol->variable->file = symbol->is_private ? name->span.source->path : NULL;
}

static void parse_globals(struct parser *parser, const struct specifiers *specifiers)
{
    do {
        struct declarator declarator = sc_parse_declarator(parser, specifiers->type);
        if (!declarator.name) {
            sc_fail(parser, "a name");
            return;
        }
        if (specifiers->is_typedef && next_kind(parser) == '(')
            sc_skip_brackets(parser, '(');
        const struct node *value = accept_kind(parser, '=') ? sc_parse_value(parser) : NULL;
        if (value && declarator.type == &unknown_type)
            declarator.type = value->type;
        declare_global(parser, declarator, specifiers);
    } while (accept_kind(parser, ','));
    sc_expect(parser, ';');
}

static void parse_declaration(struct parser *parser)
{
    const struct token *first = ahead(parser, 0);
    /* Prefixes may stand on either side of generic<...>. */
    bool is_static = false;
    int prefixes = 0;
    while (ahead(parser, prefixes)->kind >= TOKEN_STATIC && ahead(parser, prefixes)->kind <= TOKEN_PREFIX)
        is_static |= ahead(parser, prefixes++)->kind == TOKEN_STATIC;
    if (ahead(parser, prefixes)->kind == TOKEN_GENERIC) {
        parser->at += prefixes;
        sc_parse_generics(parser);
    }
    struct specifiers specifiers = sc_parse_specifiers(parser);
    specifiers.is_static |= is_static;
    if (!specifiers.is_typedef && !specifiers.has_braces && sc_starts_function(parser))
        sc_parse_function(parser, first, &specifiers, NULL);
    else if (sc_has_declarator(parser, &specifiers))
        parse_globals(parser, &specifiers);
    else if (!specifiers.has_braces && is_name_token(first))
        sc_fail(parser, "a name");
}

static void parse_item(struct parser *parser)
{
    int kind = next_kind(parser);
    bool is_named = is_name_token(ahead(parser, 1));
    if (kind == ';') {
        advance(parser);
    } else if (kind == TOKEN_NAMESPACE) {
        parse_namespace(parser);
    } else if (kind == TOKEN_NEWTYPE && is_named) {
        parse_newtype(parser);
    } else if ((kind == TOKEN_TRAIT || kind == TOKEN_REGION) && is_named) {
        skip_braced_item(parser);
    } else if (kind == TOKEN_STATIC_ASSERT || kind == TOKEN_ASM) {
        advance(parser);
        sc_skip_brackets(parser, '(');
    } else if (kind == TOKEN_EXTERN && ahead(parser, 1)->kind == TOKEN_STRING &&
               ahead(parser, 2)->kind == '{') {
        parser->at += 2;
        parse_braced_items(parser);
    } else {
        parse_declaration(parser);
    }
}

/* Resumes after the broken item: past its `;` or its braces, or at a line in the margin from the error on. */
static void skip_broken_item(struct parser *parser, const struct token *first)
{
    const struct token *error = parser->at;
    int depth = 0;
    for (parser->at = first; parser->at < parser->end;) {
        const struct token *token = parser->at;
        bool is_past = token > first && token >= error;
        bool opens_item = is_word_token(token) && sc_is_in_margin(token) && !is_async_token(token);
        if (is_past && (opens_item || (depth == 0 && token->kind == '}')))
            return;
        parser->at++;
        depth += (token->kind == '{') - (token->kind == '}');
        if (depth <= 0 && token >= error && (token->kind == ';' || token->kind == '}'))
            return;
    }
}

/* Statements outside a function mean that one `}` too many has ended it early. */
static bool is_stray_statement(const struct token *first, const struct token *end)
{
    bool opens_statement = (first->kind >= TOKEN_IF && first->kind <= TOKEN_TRY) || is_async_token(first);
    bool continues_expression = end - first > 1 && is_name_token(first) && first[1].kind < TOKEN_IF &&
                                first[1].kind != '*' && first[1].kind != '<' && !sc_is_in_margin(first);
    return opens_statement || continues_expression || first->kind == '}';
}

static void recover(struct parser *parser, const struct token *first)
{
    const char *reason = parser->error;
    const char *record = parser->failed_record;
    parser->error = parser->failed_record = NULL;
    skip_broken_item(parser, first);
    bool in_coroutine = false;
    for (const struct token *at = first; at < parser->at; at++) {
        in_coroutine |= sc_is_coroutine_sign(at);
        if (!record && at > first && at->kind == TOKEN_SCOPE && is_name_token(at - 1) &&
            token_is(at + 1, "drop"))
            record = at[-1].word->text;
    }
    struct function *function = parser->last_defined;
    if (function && is_stray_statement(first, parser->at)) {
        ((struct definition *)function->origin)->has_async_macro |= in_coroutine;
        sc_function_problem(
            parser->reading, function, first->span,
            arena_printf(parser->arena,
                         "syntax error: this code lies outside any function; look for a '}' too many in '%s'",
                         function->title));
        return;
    }
    struct problem *problem =
        sc_file_problem(parser->reading, parser->error_span, record ? record : "", reason);
    if (problem)
        problem->in_coroutine |= in_coroutine;
}

static void parse_items(struct parser *parser)
{
    while (next_kind(parser) != TOKEN_END && (next_kind(parser) != '}' || parser->depth == 0)) {
        const struct token *first = parser->at;
        guint scope = parser->bindings->len;
        parser->generics = NULL;
        parse_item(parser);
        sc_close_scope(parser, scope);
        if (parser->error)
            recover(parser, first);
    }
}

void sc_parse_declarations(struct reading *reading, const GArray *tokens)
{
    const struct token *first = (const struct token *)tokens->data;
    struct parser parser;
    sc_parser_open(&parser, reading, first, first + tokens->len - 1);
    parse_items(&parser);
    sc_parser_close(&parser);
}
