/* Moving through tokens, and failing. */
#include "front/safec/parser.h"

#include "base/limits.h"

#include <string.h>

enum { LONGEST_QUOTED_WORD = 40 };

void sc_parser_open(struct parser *parser, struct reading *reading, const struct token *at,
                    const struct token *end)
{
    *parser = (struct parser){
        .reading = reading,
        .arena = reading->arena,
        .at = at,
        .end = end,
        .end_token = {.span = at < end ? end[-1].span : end->span},
        .space = "",
        .root = reading->root,
        .nodes = g_ptr_array_new(),
        .bindings = g_ptr_array_new(),
    };
}

void sc_parser_close(struct parser *parser)
{
    sc_close_scope(parser, 0);
    g_ptr_array_unref(parser->nodes);
    g_ptr_array_unref(parser->bindings);
}

void sc_fail_with(struct parser *parser, struct span span, const char *reason)
{
    if (parser->error)
        return;
    parser->error = reason;
    parser->error_span = span;
}

const char *sc_invalid_token_reason(struct parser *parser, const struct token *token)
{
    if (token->word)
        return arena_printf(
            parser->arena,
            "the call of the macro '%.*s' does not fit its definition; check its arguments and brackets",
            LONGEST_QUOTED_WORD, token->word->text);
    switch (token->body ? '\0' : token->span.source->text[token->span.begin]) {
    case '"':
    case '\'':
        return "syntax error: this quote is not closed on its line; close it";
    case '/':
        return "syntax error: this comment is never closed; end it with */";
    case '<':
        return "syntax error: this markup is never closed; give each tag its closing tag";
    default:
        return "syntax error: a character here is not part of SafeC; remove it";
    }
}

static const char *describe(struct parser *parser, const struct token *token)
{
    if (token->word)
        return arena_printf(parser->arena, "'%.*s'", LONGEST_QUOTED_WORD, token->word->text);
    if (token->kind == TOKEN_END)
        return parser->function ? "the end of the function" : "the end of the file";
    return token->kind == TOKEN_STRING ? "a string" : "markup";
}

void sc_fail(struct parser *parser, const char *expected)
{
    const struct token *token = ahead(parser, 0);
    /* Only a function's first error is reported. */
    if (parser->error || (parser->function && parser->function->is_damaged))
        sc_fail_with(parser, token->span, "");
    else if (token->kind == TOKEN_INVALID)
        sc_fail_with(parser, token->span, sc_invalid_token_reason(parser, token));
    else
        sc_fail_with(parser, token->span,
                     arena_printf(parser->arena, "syntax error: expected %s before %s%s; correct the code",
                                  expected, describe(parser, token), token->body ? ", inside a macro" : ""));
}

void sc_expect(struct parser *parser, int sign)
{
    if (accept_kind(parser, sign) || parser->error)
        return;
    sc_fail(parser, (char[]){'\'', (char)sign, '\'', '\0'});
    /* The next statement may be lines away from where the semicolon belongs. */
    if (sign == ';' && parser->at->kind != TOKEN_INVALID)
        parser->error_span = parser->at[-1].span;
}

const struct token *sc_expect_name(struct parser *parser)
{
    if (is_name_token(ahead(parser, 0)))
        return advance(parser);
    sc_fail(parser, "a name");
    return NULL;
}

const char *sc_nesting_reason(struct parser *parser)
{
    return arena_printf(parser->arena,
                        "the code is nested more than %d levels deep, which is the limit; split it",
                        LIMIT_NESTING);
}

bool sc_descend(struct parser *parser)
{
    if (parser->depth < LIMIT_NESTING) {
        parser->depth++;
        return true;
    }
    if (!parser->error) {
        sc_fail_with(parser, parser->at->span, sc_nesting_reason(parser));
        /* To recover would only be to meet the limit again. */
        parser->at = parser->end;
    }
    return false;
}

static const struct token *after_type_arguments(const struct parser *parser, const struct token *open)
{
    int angles = 0;
    int brackets = 0;
    for (const struct token *at = open; at < parser->end && at - open < LONGEST_TYPE_ARGUMENTS; at++) {
        brackets += (at->kind == '(' || at->kind == '[') - (at->kind == ')' || at->kind == ']');
        if (brackets < 0 || at->kind == ';' || at->kind == '{' || at->kind == '}' || at->kind == '=')
            return NULL;
        angles += brackets == 0 ? (at->kind == '<') - (at->kind == '>') : 0;
        if (angles == 0)
            return at + 1;
    }
    return NULL;
}

const struct token *sc_after_brackets(const struct parser *parser, const struct token *open)
{
    if (open->kind == '<')
        return after_type_arguments(parser, open);
    int depth = 0;
    for (const struct token *at = open; at < parser->end; at++) {
        if (at->kind == '(' || at->kind == '[' || at->kind == '{')
            depth++;
        else if (at->kind == ')' || at->kind == ']' || at->kind == '}')
            depth--;
        else if ((at->kind == ';' && open->kind != '{') || is_async_token(at) || at->kind == TOKEN_INVALID)
            return NULL;
        if (depth == 0)
            return at + 1;
    }
    return NULL;
}

void sc_skip_brackets(struct parser *parser, int open)
{
    if (next_kind(parser) != open) {
        sc_expect(parser, open);
        return;
    }
    const struct token *after = sc_after_brackets(parser, parser->at);
    if (after) {
        parser->at = after;
        return;
    }
    sc_fail_with(
        parser, parser->at->span,
        arena_printf(parser->arena, "syntax error: this '%c' is not closed; correct the code", open));
    /* The function is lost, and each further open bracket would be followed to its end again. */
    if (parser->function)
        parser->at = parser->end;
}

struct path sc_parse_path(struct parser *parser)
{
    struct path path = {.first = ahead(parser, 0)};
    path.name = sc_expect_name(parser);
    while (path.name && next_kind(parser) == TOKEN_SCOPE && is_word_token(ahead(parser, 1))) {
        advance(parser);
        path.qualifier = path.name->word;
        path.name = advance(parser);
    }
    return path;
}

bool sc_is_in_margin(const struct token *token)
{
    if (token->body || !(token->flags & TOKEN_STARTS_LINE))
        return false;
    return token->span.begin == 0 || !strchr(" \t/", token->span.source->text[token->span.begin - 1]);
}
