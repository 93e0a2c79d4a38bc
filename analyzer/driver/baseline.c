#include "driver/baseline.h"

#include "base/arena.h"
#include "base/each.h"
#include "base/failure.h"
#include "base/json_values.h"
#include "project/paths.h"

#include <glib/gstdio.h>
#include <string.h>

enum { BASELINE_VERSION = 1, NEW_FILE_MODE = 0666 };

#define REMEDY "restore it, or delete it and run with --write-baseline"

struct known *baseline_new(const char *path)
{
    g_autofree char *real = real_path(path);
    g_autofree char *folder = g_path_get_dirname(real);
    g_autofree char *here = real_path(".");
    g_autofree char *root = repository_root(folder);
    if (!root)
        root = repository_root(here);
    return known_new(root ? root : folder);
}

static bool read_unread(struct known *baseline, const json_t *entries, const char *path, GError **error)
{
    if (entries && !json_is_array(entries))
        return FAIL(error, "%s: the baseline is corrupt ('unread' is not a list); " REMEDY, path);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        struct known_unread entry = {0};
        json_error_t cause;
        if (json_unpack_ex(json_array_get(entries, i), &cause, 0, "{s:s, s:s, s:s}", "file", &entry.file,
                           "function", &entry.function, "hash", &entry.hash) != 0)
            return FAIL(error, "%s: entry %zu of the baseline's unread code is corrupt (%s); " REMEDY, path,
                        i + 1, cause.text);
        known_add_unread(baseline, entry);
    }
    return true;
}

static bool read_entries(struct known *baseline, json_t *document, const char *path, GError **error)
{
    const json_t *version = json_object_get(document, "version");
    if (json_integer_value(version) > BASELINE_VERSION)
        return FAIL(error,
                    "%s: the baseline has version %" JSON_INTEGER_FORMAT
                    ", and this corolint reads version %d; upgrade corolint",
                    path, json_integer_value(version), BASELINE_VERSION);
    const json_t *entries = json_object_get(document, "baseline");
    if (json_integer_value(version) != BASELINE_VERSION || !json_is_array(entries))
        return FAIL(error,
                    "%s: this is not a baseline, since it lacks 'version' or 'baseline'; name another file",
                    path);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        struct known_finding entry = {.code = ""};
        json_error_t cause;
        if (json_unpack_ex(json_array_get(entries, i), &cause, 0, "{s:s, s:s, s:s, s:s, s?s, s?s}", "file",
                           &entry.file, "rule", &entry.rule, "function", &entry.function, "subject",
                           &entry.subject, "code", &entry.code, "parts", &entry.parts) != 0)
            return FAIL(error, "%s: entry %zu of the baseline is corrupt (%s); " REMEDY, path, i + 1,
                        cause.text);
        known_add(baseline, entry);
    }
    return read_unread(baseline, json_object_get(document, "unread"), path, error);
}

static bool is_file_in(const char *folder, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool has_listed_file(const struct known *baseline, const char *folder)
{
    FOR_EACH(const struct known_finding *, entry, baseline->findings) {
        if (is_file_in(folder, entry->file))
            return true;
    }
    FOR_EACH(const struct known_unread *, entry, baseline->unread) {
        if (is_file_in(folder, entry->file))
            return true;
    }
    return false;
}

/* In a copy without .git, such as an archive, only the listed files can show where the top was. */
static void find_former_top(struct known *baseline)
{
    g_autofree char *folder = g_strdup(baseline->root);
    g_autofree char *repository = repository_root(folder);
    while (!repository && !g_str_equal(folder, "/")) {
        if (has_listed_file(baseline, folder)) {
            baseline->root = arena_string(baseline->arena, folder);
            return;
        }
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
    }
}

struct known *baseline_read(const char *path, GHashTable *overlays, GError **error)
{
    g_autofree char *real = real_path(path);
    bool is_overlaid = overlays && g_hash_table_contains(overlays, real);
    if (!is_overlaid && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        set_failure(error, "%s: there is no such baseline; check the path, or make it with --write-baseline",
                    path);
        return NULL;
    }
    if (!is_overlaid && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        set_failure(error, "%s: this is not a regular file; name the baseline before the paths to check",
                    path);
        return NULL;
    }
    g_autoptr(Source) source = source_read(path, overlays, error);
    if (!source) {
        g_prefix_error(error, "%s: the baseline cannot be used: ", path);
        return NULL;
    }
    json_error_t cause;
    const char *after_byte_order_mark = source->text + source_line(source, 1).begin;
    /* The advice to delete it must never be given for a source file that was named by mistake. */
    const char *start = after_byte_order_mark + strspn(after_byte_order_mark, " \t\r\n");
    if (*start != '\0' && *start != '{' && !strstr(start, "\"baseline\":")) {
        set_failure(error, "%s: this is not a baseline; name another file", path);
        return NULL;
    }
    json_auto_t *document = json_loads(after_byte_order_mark, JSON_REJECT_DUPLICATES, &cause);
    if (!document) {
        set_failure(error, "%s:%d:%d: the baseline is corrupt (%s); " REMEDY, path, MAX(cause.line, 1),
                    MAX(cause.column, 1), cause.text);
        return NULL;
    }
    g_autoptr(Known) baseline = baseline_new(path);
    if (!read_entries(baseline, document, path, error))
        return NULL;
    find_former_top(baseline);
    return g_steal_pointer(&baseline);
}

bool baseline_write(struct known *baseline, const char *path, GError **error)
{
    known_sort(baseline);
    /* One entry a line, so that a diff shows which findings came and went. */
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "{\n  \"version\": %d,\n  \"baseline\": [", BASELINE_VERSION);
    FOR_EACH(const struct known_finding *, entry, baseline->findings) {
        g_string_append(text, entry_at > 0 ? ",\n    " : "\n    ");
        append_json(text,
                    json_pack("{s:s, s:s, s:s, s:s, s:s, s:s*}", "file", entry->file, "rule", entry->rule,
                              "function", entry->function, "subject", entry->subject, "code", entry->code,
                              "parts", entry->parts),
                    0);
    }
    FOR_EACH(const struct known_unread *, entry, baseline->unread) {
        g_string_append(text, entry_at > 0 ? ",\n    " : "\n  ],\n  \"unread\": [\n    ");
        append_json(text,
                    json_pack("{s:s, s:s, s:s}", "file", entry->file, "function", entry->function, "hash",
                              entry->hash),
                    0);
    }
    g_string_append(text, "\n  ]\n}\n");

    g_autofree char *target = real_path(path);
    GStatBuf status;
    int mode = g_stat(target, &status) == 0 ? (int)(status.st_mode & ACCESSPERMS) : NEW_FILE_MODE;
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(target, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_CONSISTENT,
                                    mode, &cause) ||
           FAIL(error, "%s: cannot write the baseline (%s); check that its folder exists and is writable",
                path, cause->message);
}
