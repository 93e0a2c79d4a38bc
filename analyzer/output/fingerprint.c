#include "output/fingerprint.h"

#include "base/each.h"
#include "project/paths.h"

#include <string.h>

GHashTable *new_fingerprint_counts(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

char *numbered_fingerprint(GHashTable *seen, const char *const *parts)
{
    g_autoptr(GString) key = g_string_new(NULL);
    for (; *parts; parts++)
        g_string_append_printf(key, "%zu:%s", strlen(*parts), *parts);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key->str)) + 1;
    g_hash_table_insert(seen, g_strdup(key->str), GUINT_TO_POINTER(count));
    g_string_append_printf(key, "#%u", count);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, key->str, -1);
}

GPtrArray *fingerprints_of(const struct output *output, const struct report *report)
{
    GPtrArray *fingerprints = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = new_fingerprint_counts();
    FOR_EACH(const struct finding *, finding, report->findings) {
        const char *const parts[] = {finding->rule, path_shorten(output->folder, finding->location.file),
                                     finding->function, finding->subject, NULL};
        g_ptr_array_add(fingerprints, numbered_fingerprint(seen, parts));
    }
    return fingerprints;
}
