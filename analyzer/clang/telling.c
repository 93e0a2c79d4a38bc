#include "clang/telling.h"

#include "lex/words.h"
#include "syntax/macro_names.h"
#include "clang/reader.h"

#include <string.h>

static const char *const keywords[] = {"switch", "case", "goto", "POLL_PENDING", "POLL_READY", NULL};

bool c_word_is_telling(const char *word)
{
    uint32_t length = (uint32_t)strcspn(word, "(");
    g_autofree char *name = g_strndup(word, length);
    if (g_strv_contains(keywords, name) || g_str_has_prefix(name, "nova_rt_") || is_telling_call(name) ||
        is_pausing_name(name))
        return true;
    /* A name that is not called may still be a whole statement. */
    g_autofree char *text = g_strconcat(word, ";", NULL);
    const struct source source = {.text = text, .length = length + 1};
    return is_telling_name((struct span){&source, 0, length}, (struct span){&source, length, length + 1});
}
