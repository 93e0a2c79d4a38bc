#include "syntax/words.h"

#include <string.h>

static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (unsigned char)byte > 0x7F;
}

static uint32_t after_blanks(const char *text, uint32_t at, uint32_t end)
{
    while (at < end) {
        if (g_ascii_isspace(text[at]) || text[at] == '\\') {
            at++;
        } else if (text[at] == '/' && text[at + 1] == '/') {
            at += (uint32_t)strcspn(text + at, "\r\n");
        } else if (text[at] == '/' && text[at + 1] == '*') {
            const char *close = strstr(text + at + 2, "*/");
            at = close ? (uint32_t)(close - text) + 2 : end;
        } else {
            break;
        }
    }
    return at;
}

static uint32_t after_quoted(const char *text, uint32_t at, uint32_t end)
{
    char quote = text[at++];
    while (at < end && text[at] != quote && text[at] != '\n')
        at += text[at] == '\\' ? 2 : 1;
    return MIN(at + 1, end);
}

bool next_word(struct span *rest, struct span *word)
{
    if (!rest->source)
        return false;
    const char *text = rest->source->text;
    uint32_t begin = after_blanks(text, rest->begin, rest->end);
    if (begin >= rest->end)
        return false;
    uint32_t end = begin + 1;
    if (text[begin] == '"' || text[begin] == '\'') {
        end = after_quoted(text, begin, rest->end);
    } else if (is_name_byte(text[begin])) {
        while (end < rest->end && is_name_byte(text[end]))
            end++;
    }
    *word = (struct span){rest->source, begin, end};
    rest->begin = end;
    return true;
}

struct span peek_word(struct span rest)
{
    struct span word = {0};
    next_word(&rest, &word);
    return word;
}

struct span text_from(const struct source *source, uint32_t offset)
{
    return (struct span){source, offset, source ? source->length : offset};
}

bool word_is(struct span word, const char *text)
{
    size_t length = word.end - word.begin;
    return word.source && strncmp(word.source->text + word.begin, text, length) == 0 && text[length] == '\0';
}

bool words_match(struct span a, struct span b)
{
    return a.source && b.source && a.end - a.begin == b.end - b.begin &&
           memcmp(a.source->text + a.begin, b.source->text + b.begin, a.end - a.begin) == 0;
}

bool word_is_name(struct span word)
{
    return word.source && is_name_byte(word.source->text[word.begin]) &&
           !g_ascii_isdigit(word.source->text[word.begin]);
}

struct span macro_call_at(const struct source *source, uint32_t offset)
{
    struct span rest = text_from(source, offset);
    struct span name = {source, offset, offset};
    if (!next_word(&rest, &name) || !word_is(peek_word(rest), "("))
        return name;
    int depth = 0;
    for (struct span word; next_word(&rest, &word);) {
        depth += word_is(word, "(") - word_is(word, ")");
        if (depth == 0)
            return span_join(name, word);
    }
    return name;
}

char *words_text(struct span span)
{
    GString *text = g_string_new(NULL);
    uint32_t previous_end = span.begin;
    for (struct span word; next_word(&span, &word); previous_end = word.end) {
        if (text->len > 0 && word.begin > previous_end)
            g_string_append_c(text, ' ');
        g_string_append_len(text, word.source->text + word.begin, word.end - word.begin);
    }
    return g_string_free(text, FALSE);
}

bool has_word(struct span text, const char *wanted)
{
    for (struct span word; next_word(&text, &word);) {
        if (word_is(word, wanted))
            return true;
    }
    return false;
}

bool leaves_comment_open(const struct source *source)
{
    const char *last = g_strrstr(source->text, "/*");
    if (!last || strstr(last + 2, "*/"))
        return false;
    /* It may stand in a string or a line comment, and then words follow it. */
    struct span rest = text_from(source, 0);
    for (struct span word; next_word(&rest, &word);) {
        if (source->text + word.end > last)
            return false;
    }
    return true;
}

void skip_directive(struct span *text)
{
    const char *bytes = text->source->text;
    while (text->begin < text->end && bytes[text->begin] != '\n' && bytes[text->begin] != '\r') {
        bool continues = bytes[text->begin] == '\\';
        text->begin += continues && g_str_has_prefix(bytes + text->begin + 1, "\r\n") ? 3 : 1 + continues;
    }
}
