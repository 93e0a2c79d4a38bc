/* Function bodies: skimmed when the file is read, parsed when they are wanted. */
#include "front/safec/parser.h"

#include "base/limits.h"

#include <string.h>

/* A function that calls none of these, and has no ASYNC_* macro, does nothing with a future. */
static bool is_telling_name(const char *name)
{
    return strstr(name, "poll") || strstr(name, "drop") || strstr(name, "spawn") || strstr(name, "block_on");
}

static void survey(struct function *function, struct definition *definition)
{
    bool has_switch = false;
    bool has_goto = false;
    bool is_telling = is_telling_name(function->name);
    for (const struct token *at = definition->body + 1; at < definition->end; at++) {
        has_switch |= at->kind == TOKEN_SWITCH;
        has_goto |= at->kind == TOKEN_GOTO;
        definition->has_async_macro |= is_async_token(at);
        if (at->kind == '(' && at[-1].kind == TOKEN_NAME)
            is_telling = is_telling || is_telling_name(at[-1].word->text);
        else if (at->kind == TOKEN_NAME && !definition->uses_self)
            definition->uses_self = token_is(at, "self");
    }
    /* A switch and a goto are what a coroutine written with other macros needs. */
    function->is_plain = !definition->has_async_macro && !is_telling && !(has_switch && has_goto);
}

/* The token after the body. If a `}` is missing, the body ends where the next function begins. */
static const struct token *find_end(const struct parser *parser, bool *is_closed)
{
    const struct token *open = parser->at;
    const struct token *after_margin_brace = NULL;
    const struct token *next_function = NULL;
    int depth = 1;
    for (const struct token *at = open + 1; at < parser->end && !next_function; at++) {
        depth += (at->kind == '{') - (at->kind == '}');
        if (depth == 0) {
            *is_closed = true;
            return at + 1;
        }
        if (at->kind == '}' && !after_margin_brace && sc_is_in_margin(at))
            after_margin_brace = at + 1;
        if (at->kind == '{')
            next_function = sc_definition_before(at, open);
    }
    if (after_margin_brace)
        return after_margin_brace;
    return next_function ? next_function : parser->end;
}

/* Chains such as a + b + c grow deep without the parser's recursing. */
static bool is_too_deep(const struct node *root)
{
    int depth = 0;
    for (const struct node *node = root, *next; (next = node_next(node, root)); node = next) {
        for (depth++; node != next->parent; node = node->parent)
            depth--;
        if (depth > LIMIT_NESTING)
            return true;
    }
    return false;
}

static void check_labels(struct parser *parser, const struct node *body)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    const char *reason = "syntax error: the label '%s' %s";
    FOR_EACH_NODE(node, body) {
        if (node->kind == NODE_LABEL && !g_hash_table_add(labels, (void *)node->name))
            sc_function_problem(parser->reading, parser->function, node->span,
                                arena_printf(parser->arena, reason, node->name, "is used twice; rename one"));
    }
    FOR_EACH_NODE(node, body) {
        if (node->kind == NODE_GOTO && !g_hash_table_contains(labels, node->name))
            sc_function_problem(parser->reading, parser->function, node->span,
                                arena_printf(parser->arena, reason, node->name, "does not exist; add it"));
    }
}

static void bind_signature(struct parser *parser, const struct function *function,
                           const struct definition *definition)
{
    if (definition->generics) {
        parser->at = definition->generics;
        sc_parse_generics(parser);
    }
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        struct variable *parameter = function->parameters[i];
        sc_bind(parser, sc_word(parser->reading->lexicon, parameter->name))->variable = parameter;
    }
    parser->error = NULL;
    parser->at = definition->body;
}

static void read_body(struct function *function)
{
    const struct definition *definition = function->origin;
    struct parser parser;
    sc_parser_open(&parser, definition->reading, definition->body, definition->end);
    parser.space = definition->space;
    parser.root = definition->root;
    parser.function = function;
    bind_signature(&parser, function, definition);
    const struct token *open = advance(&parser);
    /* After an error, an inner block's `}` may be taken for the last. */
    do
        sc_push_statements(&parser, false);
    while (accept_kind(&parser, '}'));
    function->body = sc_gather(&parser, NODE_BLOCK, open, 0);
    if (definition->end - definition->body > LIMIT_NESTING / 4 && is_too_deep(function->body)) {
        sc_function_problem(parser.reading, function, function->span, sc_nesting_reason(&parser));
        function->body = sc_leaf(&parser, NODE_BLOCK, open);
    }
    if (parser.has_labels)
        check_labels(&parser, function->body);
    sc_parser_close(&parser);
    sc_settle_problems(definition->reading);
}

void sc_skim_body(struct parser *parser, struct function *function)
{
    bool is_closed = false;
    struct definition *definition = ARENA_NEW(parser->arena, struct definition);
    *definition = (struct definition){
        .reading = parser->reading,
        .generics = parser->generics,
        .body = parser->at,
        .end = find_end(parser, &is_closed),
        .space = parser->space,
        .root = parser->root,
    };
    function->origin = definition;
    function->read_body = read_body;
    survey(function, definition);
    parser->at = definition->end;
    if (is_closed)
        return;
    /* An open quote or comment may have swallowed the brace. */
    const struct token *invalid = definition->body;
    while (invalid < definition->end && invalid->kind != TOKEN_INVALID)
        invalid++;
    if (invalid < definition->end)
        sc_function_problem(parser->reading, function, invalid->span,
                            sc_invalid_token_reason(parser, invalid));
    else
        sc_function_problem(parser->reading, function, function->span,
                            arena_printf(parser->arena,
                                         "syntax error: a '{' in '%s' is not closed; add its '}'",
                                         function->title));
}
