#include "project/texts.h"

/* Reports are sorted by file, so a few texts at a time are enough. */
enum { MOST_KEPT = 32 };

struct texts {
    GHashTable *overlays;
    GHashTable *sources; /* path -> struct source */
};

struct texts *texts_new(GHashTable *overlays)
{
    struct texts *texts = g_new0(struct texts, 1);
    texts->overlays = overlays;
    texts->sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)source_free);
    return texts;
}

void texts_free(struct texts *texts)
{
    g_hash_table_unref(texts->sources);
    g_free(texts);
}

const struct source *texts_get(struct texts *texts, const char *path)
{
    struct source *source = g_hash_table_lookup(texts->sources, path);
    if (source)
        return source;
    if (g_hash_table_size(texts->sources) >= MOST_KEPT)
        g_hash_table_remove_all(texts->sources);
    source = source_read(path, texts->overlays, NULL);
    if (source)
        g_hash_table_insert(texts->sources, g_strdup(path), source);
    return source;
}
