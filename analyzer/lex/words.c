#include "lex/words.h"

#include "lex/tokens.h"

#include <string.h>

bool next_word(struct span *rest, struct span *word)
{
    for (struct raw_token token; next_raw_token(rest, &token);) {
        if (token.kind != RAW_COMMENT) {
            *word = token.span;
            return true;
        }
    }
    return false;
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
           !g_ascii_isdigit(word.source->text[word.begin]) &&
           (word.end == word.begin || word.source->text[word.end - 1] != '"');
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

bool looks_like_macro(const char *name)
{
    if (name[0] == '_' && name[1] == '_')
        return true;
    for (const char *at = name; *at; at++) {
        if (g_ascii_islower(*at))
            return false;
    }
    return name[0] && name[1];
}
