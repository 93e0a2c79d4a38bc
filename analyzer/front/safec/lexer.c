/* From a file's bytes to tokens. It never fails: what is not SafeC becomes TOKEN_INVALID. */
#include "front/safec/token.h"

#include <string.h>

/* Markup, as in `return <p>Hello, {name}!</p>;`, is free text with holes of ordinary code. */
struct markup {
    bool is_open;
    uint32_t begin;
    int elements; /* that are open */
    int braces;   /* that are open in the current hole */
    bool in_tag;
    bool in_closing_tag;
};

struct lexer {
    struct lexicon *lexicon;
    const struct source *source;
    const char *text; /* ends in NUL, so looking one byte ahead is always safe */
    uint32_t at;
    uint16_t flags; /* of the next token */
    int previous;   /* the last token's kind */
    GArray *tokens;
    uint32_t count; /* the array is grown in strides, so its length runs ahead */
    struct markup markup;
};

static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static void emit(struct lexer *lexer, int kind, struct word *word, uint32_t begin, uint32_t end)
{
    if (lexer->count == lexer->tokens->len)
        g_array_set_size(lexer->tokens, lexer->count * 2 + 1);
    g_array_index(lexer->tokens, struct token, lexer->count++) = (struct token){
        .word = word, .span = {lexer->source, begin, end}, .kind = (uint16_t)kind, .flags = lexer->flags};
    lexer->flags = TOKEN_TOUCHES_PREVIOUS;
    lexer->previous = kind;
    lexer->at = end;
}

static void emit_spelled(struct lexer *lexer, int kind, uint32_t end)
{
    struct word *word = sc_intern(lexer->lexicon, lexer->text + lexer->at, end - lexer->at);
    emit(lexer, kind == TOKEN_NAME ? word->kind : kind, word, lexer->at, end);
}

/* The length of a backslash that continues its line, with the line ending; 0 for anything else. */
static uint32_t continuation_length(const char *text)
{
    if (text[0] != '\\')
        return 0;
    uint32_t length = 1 + (uint32_t)strspn(text + 1, " \t");
    if (text[length] == '\r' && text[length + 1] == '\n')
        return length + 2;
    return text[length] == '\n' || text[length] == '\r' ? length + 1 : 0;
}

/* The length of the white space or comment at `text`; 0 if there is none, or it is never closed. */
static uint32_t blank_length(const char *text)
{
    if (text[0] != '/')
        return g_ascii_isspace(text[0]) || text[0] == '\v' ? 1 : continuation_length(text);
    if (text[1] == '/')
        return (uint32_t)strcspn(text, "\r\n");
    if (text[1] != '*')
        return 0;
    for (const char *at = text + 2; *at; at++) {
        if (at[0] == '*' && at[1] == '/')
            return (uint32_t)(at + 2 - text);
    }
    return 0;
}

static void skip_blanks(struct lexer *lexer)
{
    for (uint32_t length; (length = blank_length(lexer->text + lexer->at)) > 0; lexer->at += length) {
        char byte = lexer->text[lexer->at];
        lexer->flags = byte == '\n' || byte == '\r' ? TOKEN_STARTS_LINE : lexer->flags & TOKEN_STARTS_LINE;
    }
}

static void lex_quoted(struct lexer *lexer)
{
    const char *text = lexer->text;
    char quote = text[lexer->at];
    uint32_t end = lexer->at + 1;
    while (text[end] && text[end] != quote && text[end] != '\n' && text[end] != '\r')
        end += text[end] == '\\' && text[end + 1] ? MAX(continuation_length(text + end), 2) : 1;
    if (text[end] != quote)
        emit(lexer, TOKEN_INVALID, NULL, lexer->at, end);
    else if (quote == '"')
        emit(lexer, TOKEN_STRING, NULL, lexer->at, end + 1);
    else
        emit_spelled(lexer, TOKEN_CHARACTER, end + 1);
}

/* Unlike C's, a number stops before `..`, and after a member's dot it is digits only, as in pair.0.1. */
static void lex_number(struct lexer *lexer)
{
    const char *text = lexer->text;
    uint32_t end = lexer->at;
    if (lexer->previous == '.') {
        emit_spelled(lexer, TOKEN_NUMBER, end + (uint32_t)strspn(text + end, "0123456789"));
        return;
    }
    char exponent = text[end] == '0' && g_ascii_tolower(text[end + 1]) == 'x' ? 'p' : 'e';
    for (bool has_dot = false;; end++) {
        bool is_dot = text[end] == '.' && text[end + 1] != '.' && !has_dot;
        bool is_sign = (text[end] == '+' || text[end] == '-') && g_ascii_tolower(text[end - 1]) == exponent;
        if (!is_dot && !is_sign && !is_name_byte(text[end]))
            break;
        has_dot |= is_dot;
    }
    emit_spelled(lexer, TOKEN_NUMBER, end);
}

static bool starts_number(const struct lexer *lexer)
{
    const char *text = lexer->text + lexer->at;
    if (text[0] != '.')
        return g_ascii_isdigit(text[0]);
    int previous = lexer->previous;
    bool follows_operand = previous >= TOKEN_NAME || previous == ')' || previous == ']' ||
                           previous == TOKEN_NUMBER || (previous == '!' && lexer->flags != 0);
    return g_ascii_isdigit(text[1]) && !follows_operand;
}

static void close_markup(struct lexer *lexer, int kind, uint32_t end)
{
    emit(lexer, kind, NULL, lexer->markup.begin, end);
    lexer->markup.is_open = false;
}

/* Follows the tags over one byte or one quoted attribute, and returns the place after it. */
static uint32_t step_through_markup(struct markup *markup, const char *text, uint32_t at)
{
    if (!markup->in_tag) {
        markup->in_tag = text[at] == '<';
        markup->in_closing_tag = text[at + 1] == '/';
    } else if (text[at] == '"') {
        for (at++; text[at] && text[at] != '"'; at++)
            at += text[at] == '\\' && text[at + 1];
        return text[at] ? at + 1 : at;
    } else if (text[at] == '>') {
        markup->in_tag = false;
        markup->elements += markup->in_closing_tag ? -1 : text[at - 1] != '/';
    }
    return at + 1;
}

/* Passes over markup up to its next hole or its end. A `}` in the margin ends the function, so it gives up.
 */
static void lex_markup(struct lexer *lexer)
{
    struct markup *markup = &lexer->markup;
    const char *text = lexer->text;
    uint32_t at = lexer->at;
    while (text[at] != '{') {
        if (!text[at] || (text[at] == '}' && (text[at - 1] == '\n' || text[at - 1] == '\r'))) {
            close_markup(lexer, TOKEN_INVALID, at);
            return;
        }
        at = step_through_markup(markup, text, at);
        if (!markup->in_tag && markup->elements <= 0) {
            close_markup(lexer, TOKEN_MARKUP_END, at);
            return;
        }
    }
    markup->braces = 1;
    emit(lexer, '{', sc_sign_at(lexer->lexicon, text + at), at, at + 1);
    lexer->at += text[at + 1] == '!'; /* {!raw} is not a negation */
}

static void lex_sign(struct lexer *lexer)
{
    const char *text = lexer->text + lexer->at;
    uint32_t at = lexer->at;
    if (lexer->previous == TOKEN_RETURN && text[0] == '<' && is_name_byte(text[1]) &&
        !lexer->markup.is_open) {
        lexer->markup = (struct markup){.is_open = true, .begin = at, .in_tag = true};
        emit(lexer, TOKEN_MARKUP, NULL, at, at + 1);
        return;
    }
    if (text[0] == '/' && text[1] == '*') {
        emit(lexer, TOKEN_INVALID, NULL, at, lexer->source->length);
        return;
    }
    struct word *sign = sc_sign_at(lexer->lexicon, text);
    if (!sign) {
        emit(lexer, TOKEN_INVALID, NULL, at, at + 1);
        return;
    }
    if (lexer->markup.is_open)
        lexer->markup.braces += (sign->kind == '{') - (sign->kind == '}');
    emit(lexer, sign->kind, sign, at, at + sign->length);
}

static void lex_token(struct lexer *lexer)
{
    char byte = lexer->text[lexer->at];
    if (starts_number(lexer)) {
        lex_number(lexer);
    } else if (is_name_byte(byte)) {
        uint32_t end = lexer->at;
        while (is_name_byte(lexer->text[end]))
            end++;
        emit_spelled(lexer, TOKEN_NAME, end);
    } else if (byte == '"' || byte == '\'') {
        lex_quoted(lexer);
    } else {
        lex_sign(lexer);
    }
}

GArray *sc_lex(struct lexicon *lexicon, const struct source *source)
{
    struct lexer lexer = {
        .lexicon = lexicon,
        .source = source,
        .text = source->text,
        .at = g_str_has_prefix(source->text, "\xEF\xBB\xBF") ? 3 : 0,
        .flags = TOKEN_STARTS_LINE,
        .tokens = g_array_sized_new(FALSE, FALSE, sizeof(struct token), MIN(source->length / 4, 1U << 16)),
    };
    for (;;) {
        if (lexer.markup.is_open && lexer.markup.braces == 0) {
            lex_markup(&lexer);
            continue;
        }
        skip_blanks(&lexer);
        if (lexer.at >= source->length)
            break;
        lex_token(&lexer);
    }
    lexer.flags = TOKEN_STARTS_LINE;
    emit(&lexer, TOKEN_END, NULL, source->length, source->length);
    return g_array_set_size(lexer.tokens, lexer.count);
}
