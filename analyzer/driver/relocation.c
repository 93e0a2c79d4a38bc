#include "driver/relocation.h"

#include <stdbool.h>
#include <string.h>

struct relocation {
    GHashTable *spellings; /* a way to write a folder -> what to write instead */
    GRegex *pattern;       /* finds them where a path starts */
};

struct relocation *relocation_new(void)
{
    struct relocation *relocation = g_new0(struct relocation, 1);
    relocation->spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return relocation;
}

void relocation_free(struct relocation *relocation)
{
    g_clear_pointer(&relocation->pattern, g_regex_unref);
    g_hash_table_unref(relocation->spellings);
    g_free(relocation);
}

static char *with_escaped_spaces(const char *path)
{
    GString *escaped = g_string_new(path);
    g_string_replace(escaped, " ", "\\ ", 0);
    return g_string_free(escaped, FALSE);
}

void relocation_add(struct relocation *relocation, const char *spelled, const char *copy)
{
    if (g_hash_table_contains(relocation->spellings, spelled))
        return;
    g_hash_table_insert(relocation->spellings, with_escaped_spaces(spelled), with_escaped_spaces(copy));
    g_hash_table_insert(relocation->spellings, g_strdup(spelled), g_strdup(copy));

    /* After a separator and perhaps an option such as -I, and before the end of a name. */
    g_autoptr(GString) pattern = g_string_new("(?<![^\\s\"'=,:;\\[@<])(?:-[A-Za-z]+)?\\K(?:(?!)");
    GHashTableIter spellings;
    g_hash_table_iter_init(&spellings, relocation->spellings);
    for (void *spelling = NULL; g_hash_table_iter_next(&spellings, &spelling, NULL);) {
        g_string_append_c(pattern, '|');
        for (const unsigned char *at = spelling; *at; at++)
            g_string_append_printf(pattern, "\\x%02x", *at);
    }
    g_string_append(pattern, ")(?![^/\\s\"'\\\\,;\\]])");
    g_clear_pointer(&relocation->pattern, g_regex_unref);
    relocation->pattern = g_regex_new(pattern->str, G_REGEX_RAW, 0, NULL);
}

static gboolean append_copy(const GMatchInfo *match, GString *out, void *spellings)
{
    g_autofree char *spelled = g_match_info_fetch(match, 0);
    g_string_append(out, g_hash_table_lookup(spellings, spelled));
    return FALSE;
}

static bool spells_any(const struct relocation *relocation, const char *text)
{
    GHashTableIter spellings;
    g_hash_table_iter_init(&spellings, relocation->spellings);
    for (void *spelling = NULL; g_hash_table_iter_next(&spellings, &spelling, NULL);) {
        if (strstr(text, spelling))
            return true;
    }
    return false;
}

char *relocation_apply(const struct relocation *relocation, const char *text)
{
    return spells_any(relocation, text) ? g_regex_replace_eval(relocation->pattern, text, -1, 0, 0,
                                                               append_copy, relocation->spellings, NULL)
                                        : g_strdup(text);
}
