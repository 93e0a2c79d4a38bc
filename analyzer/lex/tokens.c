#include "lex/tokens.h"

#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (unsigned char)byte > 0x7F;
}

/* 0 if there is none at that place. */
static uint32_t line_break_length(const char *at)
{
    return at[0] == '\r' ? 1U + (at[1] == '\n') : at[0] == '\n';
}

/* Compilers allow blanks between a backslash and the end of its line. */
static uint32_t after_backslash(const char *text, uint32_t at)
{
    uint32_t end = at + 1 + (uint32_t)strspn(text + at + 1, " \t");
    return line_break_length(text + end) ? end + line_break_length(text + end) : at + 1;
}

static uint32_t after_blanks(const char *text, uint32_t at, uint32_t end, uint32_t *line_breaks)
{
    if (at == 0 && g_str_has_prefix(text, byte_order_mark))
        at = sizeof byte_order_mark - 1;
    while (at < end) {
        if (text[at] == '\\') {
            at = after_backslash(text, at);
        } else if (text[at] == '\n' || text[at] == '\r') {
            at += line_break_length(text + at);
            ++*line_breaks;
        } else if (text[at] == ' ' || text[at] == '\t' || text[at] == '\f' || text[at] == '\v') {
            at++;
        } else {
            break;
        }
    }
    return at;
}

static uint32_t after_comment(const char *text, uint32_t at, uint32_t end)
{
    if (text[at + 1] == '*') {
        const char *close = strstr(text + at + 2, "*/");
        return close ? (uint32_t)(close - text) + 2 : end;
    }
    while (text[at += (uint32_t)strcspn(text + at, "\\\r\n")] == '\\')
        at = after_backslash(text, at);
    return at;
}

static uint32_t after_quoted(const char *text, uint32_t at, uint32_t end)
{
    char quote = text[at++];
    while (at < end && text[at] != quote && !line_break_length(text + at))
        at += text[at] == '\\' ? 1 + MAX(line_break_length(text + at + 1), 1) : 1;
    return at + (at < end && text[at] == quote);
}

/* `quote` is the offset of the quote after R. It is given back if no raw string begins there. */
static uint32_t after_raw_string(const char *text, uint32_t quote, uint32_t end)
{
    size_t length = strcspn(text + quote + 1, "( \t\r\n\"");
    if (text[quote + 1 + length] != '(' || length > LONGEST_RAW_DELIMITER)
        return quote;
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)length, text + quote + 1);
    const char *close = strstr(text + quote, closing);
    return close ? (uint32_t)(close - text + strlen(closing)) : end;
}

static uint32_t after_name(const char *text, uint32_t at, uint32_t end)
{
    while (at < end && is_name_byte(text[at]))
        at++;
    return at;
}

static uint32_t after_number(const char *text, uint32_t at, uint32_t end)
{
    at = after_name(text, at, end);
    while (at + 1 < end && text[at] == '\'' && g_ascii_isalnum(text[at + 1]))
        at = after_name(text, at + 1, end);
    return at;
}

static uint32_t after_token(const char *text, uint32_t at, uint32_t end, enum raw_kind *kind)
{
    if (g_ascii_isdigit(text[at])) {
        *kind = RAW_NUMBER;
        return after_number(text, at, end);
    }
    if (is_name_byte(text[at])) {
        uint32_t after = after_name(text, at, end);
        bool may_be_raw = text[after] == '"' && text[after - 1] == 'R' && after - at <= strlen("u8R");
        uint32_t after_raw = may_be_raw ? after_raw_string(text, after, end) : after;
        *kind = after_raw > after ? RAW_LITERAL : RAW_NAME;
        return after_raw;
    }
    if (text[at] == '"' || text[at] == '\'') {
        *kind = RAW_LITERAL;
        return after_quoted(text, at, end);
    }
    bool is_comment = text[at] == '/' && (text[at + 1] == '/' || text[at + 1] == '*');
    *kind = is_comment ? RAW_COMMENT : RAW_SIGN;
    return is_comment ? after_comment(text, at, end) : at + 1;
}

bool next_raw_token(struct span *rest, struct raw_token *token)
{
    if (!rest->source)
        return false;
    const char *text = rest->source->text;
    uint32_t line_breaks = 0;
    uint32_t begin = after_blanks(text, rest->begin, rest->end, &line_breaks);
    if (begin >= rest->end)
        return false;
    uint32_t end = after_token(text, begin, rest->end, &token->kind);
    rest->begin = MIN(end, rest->end);
    token->span = (struct span){rest->source, begin, rest->begin};
    token->line_breaks = line_breaks;
    return true;
}

struct span open_comment_of(const struct source *source)
{
    const char *last = g_strrstr(source->text, "/*");
    if (!last || strstr(last + 2, "*/"))
        return (struct span){0};
    struct span rest = {source, 0, source->length};
    struct raw_token token = {0};
    while (next_raw_token(&rest, &token))
        continue;
    const char *text = source->text + token.span.begin;
    bool is_open = token.kind == RAW_COMMENT && text[1] == '*' && !strstr(text + 2, "*/");
    return is_open ? token.span : (struct span){0};
}
