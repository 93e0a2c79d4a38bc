#include "lsp/document.h"

#include "driver/load.h"
#include "project/paths.h"

static const char *extension_of_language(const char *id)
{
    static const char *const languages[][2] = {{"c", ".c"}, {"cpp", ".cpp"}, {"safec", ".sc"}};
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        if (g_strcmp0(id, languages[i][0]) == 0)
            return languages[i][1];
    }
    return NULL;
}

/* A buffer that was never saved is read as if it lay in the current folder. */
static char *path_of_uri(const char *uri, const char *extension)
{
    char *path = g_filename_from_uri(uri, NULL, NULL);
    if (path)
        return path;
    g_autofree char *name = g_strcanon(g_strdup(uri), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '-');
    return g_strconcat(name, extension, NULL);
}

/* Text is a C string from here on, so a NUL becomes a space, which is as wide. */
static char *text_of(json_t *string)
{
    size_t length = json_string_length(string);
    char *text = g_memdup2(json_string_value(string), length + 1);
    for (char *at = text; (at = memchr(at, '\0', length - (size_t)(at - text)));)
        *at = ' ';
    return text;
}

struct document *document_new(const char *uri, const char *path, const char *text)
{
    struct document *document = g_new0(struct document, 1);
    document->uri = g_strdup(uri);
    document->source = source_new(path, text, (uint32_t)strlen(text));
    document->fix_edits = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_decref);
    return document;
}

struct document *document_from_item(json_t *item)
{
    const char *uri = json_string_value(json_at(item, "uri"));
    if (!uri || !json_is_string(json_at(item, "text")))
        return NULL;
    const char *extension = extension_of_language(json_string_value(json_at(item, "languageId")));
    g_autofree char *path = path_of_uri(uri, extension);
    g_autofree char *text = text_of(json_at(item, "text"));
    struct document *document = document_new(uri, path, text);
    document->version = json_integer_value(json_at(item, "version"));
    document->is_code = extension || is_source_path(path);
    return document;
}

void document_free(struct document *document)
{
    g_free(document->uri);
    source_free(document->source);
    g_clear_pointer(&document->report, report_free);
    g_clear_pointer(&document->checked_source, source_free);
    g_clear_pointer(&document->dependencies, g_bytes_unref);
    json_decref(document->diagnostics);
    g_hash_table_unref(document->fix_edits);
    watch_clear(&document->watch);
    g_free(document);
}

void document_set_text(struct document *document, const char *text)
{
    if (g_str_equal(document->source->text, text))
        return;
    g_autoptr(Source) old = document->source;
    document->source = source_new(old->path, text, (uint32_t)strlen(text));
}

void document_set_report(struct document *document, struct report *report, GBytes *dependencies)
{
    const struct source *source = document->source;
    g_hash_table_remove_all(document->fix_edits);
    g_clear_pointer(&document->report, report_free);
    g_clear_pointer(&document->checked_source, source_free);
    g_clear_pointer(&document->dependencies, g_bytes_unref);
    document->report = report;
    document->checked_source = report ? source_new(source->path, source->text, source->length) : NULL;
    document->dependencies = dependencies;
}

struct span document_follow(const struct document *document, struct location location)
{
    const struct source *old = document->checked_source;
    const struct source *new = document->source;
    struct span span = view_locate((struct view){old, true}, location);
    if (span.end <= new->length && memcmp(old->text, new->text, span.end) == 0)
        return (struct span){new, span.begin, span.end};
    uint32_t tail = old->length - span.begin;
    if (tail <= new->length && memcmp(old->text + span.begin, new->text + new->length - tail, tail) == 0)
        return (struct span){new, new->length - tail, new->length - (old->length - span.end)};
    return (struct span){0};
}

static bool apply_change(struct document *document, json_t *change)
{
    const struct source *old = document->source;
    struct span replaced = {old, 0, old->length};
    json_t *range = json_at(change, "range");
    if (!json_is_string(json_at(change, "text")) ||
        (range && !json_is_null(range) && !view_span(document_view(document), range, &replaced)))
        return false;
    g_autofree char *inserted = text_of(json_at(change, "text"));
    g_autoptr(GString) text = g_string_new_len(old->text, replaced.begin);
    g_string_append(g_string_append(text, inserted), old->text + replaced.end);
    document_set_text(document, text->str);
    return true;
}

bool document_edit(struct document *document, json_t *changes)
{
    bool is_sound = json_is_array(changes);
    for (size_t i = 0; i < json_array_size(changes); i++)
        is_sound &= apply_change(document, json_array_get(changes, i));
    return is_sound;
}

struct view document_view(const struct document *document)
{
    return (struct view){document->source, true};
}

char *document_uri_of(const struct document *document, const char *path)
{
    g_autofree char *folder = g_filename_from_uri(document->uri, NULL, NULL);
    while (folder && !g_str_equal(folder, "/")) {
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
        g_autofree char *real_folder = real_path(folder);
        const char *rest = path_below(real_folder, path);
        if (rest) {
            g_autofree char *spelled = g_build_filename(folder, rest, NULL);
            return g_filename_to_uri(spelled, NULL, NULL);
        }
    }
    return g_filename_to_uri(path, NULL, NULL);
}
