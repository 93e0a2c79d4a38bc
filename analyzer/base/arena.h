/* Memory that is given out piece by piece and freed all at once. */
#pragma once

#include <glib.h>

struct arena;

struct arena *arena_new(void);
void arena_free(struct arena *arena);

/* Zeroed memory. */
void *arena_alloc(struct arena *arena, size_t size);
#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

/* Equal strings share one copy. NULL stays NULL. */
const char *arena_string(struct arena *arena, const char *text);
const char *arena_printf(struct arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Calls `destroy(object)` when the arena is freed, and returns the object. */
void *arena_own(struct arena *arena, void *object, GDestroyNotify destroy);
GPtrArray *arena_list(struct arena *arena);
GHashTable *arena_table(struct arena *arena, GHashFunc hash, GEqualFunc equal);
