#include "base/source.h"

#include "base/limits.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

char *real_path(const char *path)
{
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : g_canonicalize_filename(path, NULL);
}

static struct source *adopt(char *real, char *text, uint32_t length)
{
    struct source *source = g_new0(struct source, 1);
    source->path = real;
    source->text = text;
    source->length = length;
    source->line_starts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return source;
}

struct source *source_new(const char *path, const char *text, uint32_t length)
{
    char *copy = g_malloc((size_t)length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return adopt(real_path(path), copy, length);
}

static struct source *refuse(GError **error, const char *reason)
{
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, reason);
    return NULL;
}

static struct source *refuse_unreadable(GError **error, int cause)
{
    g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(cause),
                "cannot read the file: %s; check its %s", g_strerror(cause),
                cause == EACCES ? "permissions" : "path");
    return NULL;
}

static struct source *refuse_too_large(GError **error)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                "the file is larger than the limit of %d MiB; split it or exclude it",
                LIMIT_FILE_BYTES >> 20);
    return NULL;
}

/* Errors are those of `path`, which may run through a link or a folder that `real` does not. */
static struct source *read_resolved(const char *path, const char *real, GHashTable *overlays, GError **error)
{
    const char *unsaved = overlays ? g_hash_table_lookup(overlays, real) : NULL;
    if (unsaved) {
        size_t size = strlen(unsaved);
        return size > LIMIT_FILE_BYTES ? refuse_too_large(error) : source_new(real, unsaved, (uint32_t)size);
    }

    GStatBuf status;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        return refuse_unreadable(error, errno);
    if (!S_ISREG(status.st_mode))
        return refuse(error, "this is not a regular file; name a source file or a folder");
    if (status.st_size > LIMIT_FILE_BYTES)
        return refuse_too_large(error);

    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    if (memchr(text, '\0', length))
        return refuse(error,
                      "the file holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 or exclude it");
    return adopt(g_strdup(real), g_steal_pointer(&text), (uint32_t)length);
}

struct source *source_read(const char *path, GHashTable *overlays, GError **error)
{
    g_autofree char *real = real_path(path);
    return read_resolved(path, real, overlays, error);
}

struct source *source_read_real(const char *real, GHashTable *overlays, GError **error)
{
    return read_resolved(real, real, overlays, error);
}

void source_free(struct source *source)
{
    g_free(source->path);
    g_free(source->text);
    g_array_unref(source->line_starts);
    g_free(source);
}

static const GArray *line_starts(const struct source *source)
{
    GArray *starts = source->line_starts;
    if (starts->len > 0)
        return starts;
    uint32_t start = g_str_has_prefix(source->text, byte_order_mark) ? sizeof byte_order_mark - 1 : 0;
    g_array_append_val(starts, start);
    for (uint32_t i = start; i < source->length; i++) {
        if (source->text[i] == '\n' || (source->text[i] == '\r' && source->text[i + 1] != '\n')) {
            start = i + 1;
            g_array_append_val(starts, start);
        }
    }
    return starts;
}

uint32_t source_line_count(const struct source *source)
{
    return line_starts(source)->len;
}

struct span source_line(const struct source *source, uint32_t line)
{
    const GArray *starts = line_starts(source);
    uint32_t begin = g_array_index(starts, uint32_t, CLAMP(line, 1, starts->len) - 1);
    return (struct span){source, begin, begin + (uint32_t)strcspn(source->text + begin, "\r\n")};
}

static uint32_t after_character(const struct source *source, uint32_t offset)
{
    const char *at = source->text + offset;
    bool valid = g_unichar_validate(g_utf8_get_char_validated(at, source->length - offset));
    return offset + (valid ? (uint32_t)(g_utf8_next_char(at) - at) : 1);
}

struct position source_position(const struct source *source, uint32_t offset)
{
    const GArray *starts = line_starts(source);
    offset = MIN(offset, source->length);
    uint32_t low = 0;
    for (uint32_t high = starts->len; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (g_array_index(starts, uint32_t, middle) <= offset)
            low = middle;
        else
            high = middle;
    }
    struct position position = {low + 1, 1};
    for (uint32_t at = g_array_index(starts, uint32_t, low); at < offset; at = after_character(source, at))
        position.column++;
    return position;
}

uint32_t source_offset(const struct source *source, struct position position)
{
    struct span line = source_line(source, position.line);
    uint32_t at = line.begin;
    for (uint32_t column = 1; column < position.column && at < line.end; column++)
        at = after_character(source, at);
    return at;
}

bool span_equal(struct span a, struct span b)
{
    return a.source == b.source && a.begin == b.begin && a.end == b.end;
}

bool span_contains(struct span outer, struct span inner)
{
    return outer.source && outer.source == inner.source && outer.begin <= inner.begin &&
           inner.end <= outer.end;
}

struct span span_join(struct span a, struct span b)
{
    if (a.source != b.source)
        return a.source ? a : b;
    return (struct span){a.source, MIN(a.begin, b.begin), MAX(a.end, b.end)};
}

char *span_text(struct span span)
{
    return span.source ? g_strndup(span.source->text + span.begin, span.end - span.begin) : g_strdup("");
}
