/* A file's text, and positions in it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct source {
    char *path; /* absolute, with symbolic links resolved */
    char *text; /* the bytes as saved, and a final NUL */
    uint32_t length;
    GArray *line_starts; /* filled on first use */
} Source;

/* A range of bytes. `source` is NULL in an empty span. */
struct span {
    const struct source *source;
    uint32_t begin, end;
};

/* Both count from 1, the column in code points. A byte that is not UTF-8 is one column; a BOM is none. */
struct position {
    uint32_t line, column;
};

/* The absolute path with links resolved, or merely normalised if there is no such file. */
char *real_path(const char *path);

struct source *source_new(const char *path, const char *text, uint32_t length);

/*
 * Takes the text from `overlays` (real path -> unsaved text; may be NULL), or else from the disk.
 * Refuses what is not a regular text file within the size limit; the error gives cause and remedy.
 */
struct source *source_read(const char *path, GHashTable *overlays, GError **error);
/* For a path that is real already: resolving costs a system call for each of its parts. */
struct source *source_read_real(const char *real, GHashTable *overlays, GError **error);
void source_free(struct source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

uint32_t source_line_count(const struct source *source);
/* A line without its ending: LF, CRLF or a lone CR. */
struct span source_line(const struct source *source, uint32_t line);
struct position source_position(const struct source *source, uint32_t offset);
/* The inverse of source_position, clamped to the line. */
uint32_t source_offset(const struct source *source, struct position position);

bool span_equal(struct span a, struct span b);
bool span_contains(struct span outer, struct span inner);
/* The smallest span over both; `a` if they lie in different files. */
struct span span_join(struct span a, struct span b);
char *span_text(struct span span);
