#include "base/arena.h"

#include <stdalign.h>
#include <stddef.h>

enum { BLOCK_BYTES = 32 * 1024, STRING_BLOCK_BYTES = 4096 };

struct owned {
    void *object;
    GDestroyNotify destroy;
};

struct arena {
    GArray *owned;
    GStringChunk *strings;
    char *next;
    size_t left;
};

struct arena *arena_new(void)
{
    struct arena *arena = g_new0(struct arena, 1);
    arena->owned = g_array_new(FALSE, FALSE, sizeof(struct owned));
    arena->strings = g_string_chunk_new(STRING_BLOCK_BYTES);
    return arena;
}

void arena_free(struct arena *arena)
{
    for (guint i = arena->owned->len; i-- > 0;) {
        struct owned owned = g_array_index(arena->owned, struct owned, i);
        owned.destroy(owned.object);
    }
    g_array_unref(arena->owned);
    g_string_chunk_free(arena->strings);
    g_free(arena);
}

void *arena_own(struct arena *arena, void *object, GDestroyNotify destroy)
{
    struct owned owned = {object, destroy};
    g_array_append_val(arena->owned, owned);
    return object;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    size = (MAX(size, 1) + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > BLOCK_BYTES / 4)
        return arena_own(arena, g_malloc0(size), g_free);
    if (size > arena->left) {
        arena->next = arena_own(arena, g_malloc0(BLOCK_BYTES), g_free);
        arena->left = BLOCK_BYTES;
    }
    void *piece = arena->next;
    arena->next += size;
    arena->left -= size;
    return piece;
}

const char *arena_string(struct arena *arena, const char *text)
{
    return text ? g_string_chunk_insert_const(arena->strings, text) : NULL;
}

const char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_string(arena, text);
}

GPtrArray *arena_list(struct arena *arena)
{
    return arena_own(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *arena_table(struct arena *arena, GHashFunc hash, GEqualFunc equal)
{
    return arena_own(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}
