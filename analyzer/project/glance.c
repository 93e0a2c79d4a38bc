#include "project/glance.h"

#include "lex/directives.h"
#include "lex/words.h"

#include <string.h>

bool looks_like_cxx(const struct source *header)
{
    /* A header for both languages may keep a part for C++. */
    if (strstr(header->text, "__cplusplus"))
        return false;
    struct span text = text_from(header, 0);
    for (struct span word, last = {0}; next_code_word(&text, &word); last = word) {
        if (((word_is(last, "class") || word_is(last, "namespace")) && word_is_name(word)) ||
            (word_is(last, "template") && word_is(word, "<")) ||
            (word_is(last, "(") && g_str_has_prefix(header->text + word.begin, "::")) ||
            (word_is(last, "public") && word_is(word, ":")))
            return true;
    }
    return false;
}
