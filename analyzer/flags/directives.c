#include "flags/directives.h"

#include "syntax/words.h"

#include <string.h>

static uint32_t after_comment(const char *text, uint32_t at, uint32_t end)
{
    if (text[at + 1] == '/')
        return at + (uint32_t)strcspn(text + at, "\r\n");
    const char *close = strstr(text + at + 2, "*/");
    return close ? (uint32_t)(close - text) + 2 : end;
}

static uint32_t after_literal(const char *text, uint32_t at, uint32_t end)
{
    char quote = text[at++];
    while (at < end && text[at] != quote && text[at] != '\n' && text[at] != '\r')
        at += text[at] == '\\' && at + 1 < end ? 2 + (text[at + 1] == '\r' && text[at + 2] == '\n') : 1;
    return at + (at < end && text[at] == quote);
}

static bool is_comment(const char *at)
{
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

/* Comments and continuations make one line of several. */
static uint32_t end_of_line(const char *text, uint32_t at, uint32_t end)
{
    while ((at += (uint32_t)strcspn(text + at, "\r\n\\/\"'")) < end && text[at] != '\n' && text[at] != '\r') {
        if (is_comment(text + at))
            at = after_comment(text, at, end);
        else if (text[at] == '"' || text[at] == '\'')
            at = after_literal(text, at, end);
        else if (text[at] == '\\' && (text[at + 1] == '\r' || text[at + 1] == '\n'))
            at += 2 + (text[at + 1] == '\r' && text[at + 2] == '\n');
        else
            at++;
    }
    return MIN(at, end);
}

static uint32_t after_byte_order_mark(struct span text)
{
    return text.begin == 0 && g_str_has_prefix(text.source->text, "\xEF\xBB\xBF") ? 3 : text.begin;
}

bool next_directive(struct span *text, struct directive *directive)
{
    const char *bytes = text->source->text;
    uint32_t at = after_byte_order_mark(*text);
    while ((at += (uint32_t)strspn(bytes + at, " \t\r\n\f")) < text->end) {
        if (is_comment(bytes + at)) {
            at = after_comment(bytes, at, text->end);
            continue;
        }
        uint32_t end = end_of_line(bytes, at, text->end);
        if (bytes[at] == '#') {
            directive->whole = (struct span){text->source, at, end};
            directive->rest = (struct span){text->source, at + 1, end};
            directive->name = (struct span){0};
            next_word(&directive->rest, &directive->name);
            text->begin = end;
            return true;
        }
        at = MAX(end, at + 1);
    }
    text->begin = text->end;
    return false;
}

/* A number may go on after an apostrophe, and R begins a raw string. Neither may pass for code or hide any.
 */
static uint32_t end_of_cxx_literal(struct span word)
{
    const char *text = word.source->text;
    if (text[word.end] == '\'' && g_ascii_isdigit(text[word.begin]))
        return word.end + 1 + (uint32_t)strspn(text + word.end + 1, "0123456789abcdefABCDEF'");
    if (text[word.end] != '"' || text[word.end - 1] != 'R' || word.end - word.begin > strlen("u8R"))
        return word.end;
    const char *delimiter = text + word.end + 1;
    int length = (int)strcspn(delimiter, "( \n");
    g_autofree char *closing = g_strdup_printf(")%.*s\"", length, delimiter);
    const char *end = delimiter[length] == '(' ? strstr(delimiter, closing) : NULL;
    return end ? (uint32_t)(end - text) + (uint32_t)strlen(closing) : word.end;
}

bool next_code_word(struct span *text, struct span *word)
{
    text->begin = after_byte_order_mark(*text);
    while (next_word(text, word)) {
        if (!word_is(*word, "#")) {
            text->begin = end_of_cxx_literal(*word);
            return true;
        }
        text->begin = end_of_line(text->source->text, text->begin, text->end);
    }
    return false;
}

bool directive_opens_block(const struct directive *directive)
{
    return word_is(directive->name, "if") || word_is(directive->name, "ifdef") ||
           word_is(directive->name, "ifndef");
}

char *header_name_in(struct span rest, bool *is_quoted)
{
    struct span first = peek_word(rest);
    const char *open = first.source ? first.source->text + first.begin : "";
    if (*open != '"' && *open != '<')
        return NULL;
    *is_quoted = *open == '"';
    size_t length = strcspn(open + 1, *is_quoted ? "\"\r\n" : ">\r\n");
    return length > 0 ? g_strndup(open + 1, length) : NULL;
}
