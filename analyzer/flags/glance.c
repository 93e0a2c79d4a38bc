#include "flags/glance.h"

#include "lex/directives.h"
#include "lex/words.h"

#include <string.h>

static bool is_any(struct span word, const char *const *texts)
{
    while (*texts && !word_is(word, *texts))
        texts++;
    return *texts != NULL;
}

bool looks_like_cxx(const struct source *header)
{
    /* A header for both languages may keep a part for C++. */
    if (strstr(header->text, "__cplusplus"))
        return false;
    struct span text = text_from(header, 0);
    for (struct span word, last = {0}; next_code_word(&text, &word); last = word) {
        if (((word_is(last, "class") || word_is(last, "namespace")) && word_is_name(word)) ||
            (word_is(last, "template") && word_is(word, "<")) ||
            (word_is(last, "public") && word_is(word, ":")))
            return true;
    }
    return false;
}

/* After these, or after the name that follows one of these, a brace opens no function. */
static bool opens_declarations(struct span before_last, struct span last)
{
    static const char *const keywords[] = {"struct", "union", "enum", "class", "namespace", "extern", NULL};
    return is_any(last, keywords) || is_any(before_last, keywords) || word_is(last, "=");
}

/* A declaration begins with its type. A name and a bracket there, or a name alone, is a macro call. */
static bool begins_with_macro(struct span first, struct span second)
{
    static const char *const specifiers[] = {"__attribute__", "_Static_assert", "static_assert", "void",
                                             "int",           "char",           "unsigned",      NULL};
    return word_is_name(first) && !is_any(first, specifiers) &&
           (!second.source || word_is(second, "(") || word_is(second, ";"));
}

static bool ends_declaration(struct span word)
{
    static const char *const ends[] = {";", "{", "static", "inline", "extern", NULL};
    return !word.source || is_any(word, ends);
}

bool may_define_functions(const struct source *header)
{
    struct span text = text_from(header, 0);
    struct span before_last = {0};
    struct span last = {0};
    for (struct span word; next_code_word(&text, &word); before_last = last, last = word) {
        if (word_is(word, "{") && !opens_declarations(before_last, last))
            return true;
        bool is_call = word_is(word, "(") && !word_is(peek_word(text), "*");
        if (ends_declaration(before_last) && (is_call || word_is(word, ";")) && begins_with_macro(last, word))
            return true;
    }
    return ends_declaration(before_last) && begins_with_macro(last, (struct span){0});
}
