#include "project/index.h"

#include "base/each.h"
#include "project/index_store.h"
#include "project/path_hints.h"

#include <string.h>

struct index {
    char *root, *store;
    struct arena *arena;
    GHashTable *by_path;
    GPtrArray *files;    /* the listed ones */
    GPtrArray *overlaid; /* those that have an unsaved text */
    guint64 overlay_digest;
    guint64 version, macro_version;
    /* Made on first use. */
    GHashTable *by_name;   /* base name in lower case -> files */
    GHashTable *functions; /* name_key -> files */
};

static void indexed_file_clear(void *data)
{
    struct indexed_file *file = data;
    g_clear_pointer(&file->saved, g_variant_unref);
    g_clear_pointer(&file->unsaved, g_variant_unref);
}

struct index *index_new(const char *root, const char *store)
{
    struct index *index = g_new0(struct index, 1);
    index->root = g_strdup(root);
    index->store = g_strdup(store);
    index->arena = arena_new();
    index->by_path = arena_table(index->arena, g_str_hash, g_str_equal);
    index->files = arena_list(index->arena);
    index->overlaid = arena_list(index->arena);
    return index;
}

static void drop_tables(struct index *index)
{
    g_clear_pointer(&index->by_name, g_hash_table_unref);
    g_clear_pointer(&index->functions, g_hash_table_unref);
    index->version++;
}

void index_free(struct index *index)
{
    drop_tables(index);
    arena_free(index->arena);
    g_free(index->root);
    g_free(index->store);
    g_free(index);
}

static struct indexed_file *entry_for(struct index *index, const char *path)
{
    struct indexed_file *file = g_hash_table_lookup(index->by_path, path);
    if (!file) {
        file = arena_own(index->arena, ARENA_NEW(index->arena, struct indexed_file), indexed_file_clear);
        file->path = arena_string(index->arena, path);
        file->number = g_hash_table_size(index->by_path);
        g_hash_table_insert(index->by_path, (void *)file->path, file);
    }
    return file;
}

static void open_outline(struct indexed_file *file)
{
    GVariant *packed = file->unsaved ? file->unsaved : file->saved;
    file->outline = packed ? outline_open(packed) : (struct outline){0};
}

void index_update(struct index *index, const GPtrArray *paths, unsigned threads)
{
    index_set_overlays(index, NULL);
    guint known = index->files->len;
    FOR_EACH(struct indexed_file *, file, index->files)
        file->is_listed = false;
    g_ptr_array_set_size(index->files, 0);
    FOR_EACH(const char *, path, paths) {
        struct indexed_file *file = entry_for(index, path);
        file->is_listed = true;
        g_ptr_array_add(index->files, file);
    }
    if (!refresh_outlines(index->files, index->store, threads) && known == paths->len)
        return;
    FOR_EACH(struct indexed_file *, file, index->files)
        open_outline(file);
    drop_tables(index);
    index->macro_version++;
}

static guint64 macro_digest(struct outline outline)
{
    guint64 digest = 0;
    for (const struct outline_record *record; (record = outline_next_record(&outline));) {
        for (uint32_t i = 0; record->kind == RECORD_MACRO && i <= record->count; i++)
            digest =
                digest * G_MAXINT32 + (i < record->count ? record->names[i] : record->name + record->traits);
    }
    return digest;
}

static guint64 digest_of_overlays(GHashTable *overlays)
{
    guint64 digest = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, overlays);
    for (void *path, *text; g_hash_table_iter_next(&iterator, &path, &text);)
        digest += (key_of_name(path) | 1) * (key_of_name(text) | 1);
    return digest;
}

static guint64 lay_over(struct index *index, const char *path, const char *text)
{
    struct indexed_file *file = entry_for(index, path);
    guint64 before = macro_digest(file->outline);
    g_autoptr(Source) source = source_new(path, text, (uint32_t)strlen(text));
    file->unsaved = outline_of(source);
    file->unsaved_key = key_of_name(text);
    open_outline(file);
    g_ptr_array_add(index->overlaid, file);
    if (!file->is_listed && is_inside(path, index->root) && is_c_source_path(path))
        g_ptr_array_add(index->files, file);
    return macro_digest(file->outline) - before;
}

/* Much typing changes no outline, and then all that was derived from the index stands. */
static bool has_same_outlines(const struct index *index, GHashTable *overlays)
{
    if (!overlays || g_hash_table_size(overlays) != index->overlaid->len)
        return false;
    FOR_EACH(struct indexed_file *, file, index->overlaid) {
        const char *text = g_hash_table_lookup(overlays, file->path);
        if (!text)
            return false;
        if (key_of_name(text) == file->unsaved_key)
            continue;
        g_autoptr(Source) source = source_new(file->path, text, (uint32_t)strlen(text));
        g_autoptr(GVariant) outline = outline_of(source);
        if (!outlines_are_alike(outline, file->unsaved))
            return false;
        file->unsaved_key = key_of_name(text);
    }
    return true;
}

void index_set_overlays(struct index *index, GHashTable *overlays)
{
    guint64 digest = overlays ? digest_of_overlays(overlays) : 0;
    if (digest == index->overlay_digest)
        return;
    index->overlay_digest = digest;
    if (has_same_outlines(index, overlays))
        return;
    drop_tables(index);
    /* While the user types in a function, no macro changes. */
    guint64 change = 0;
    FOR_EACH(struct indexed_file *, file, index->overlaid) {
        change -= macro_digest(file->outline);
        g_clear_pointer(&file->unsaved, g_variant_unref);
        open_outline(file);
        change += macro_digest(file->outline);
        if (!file->is_listed)
            g_ptr_array_remove(index->files, file);
    }
    g_ptr_array_set_size(index->overlaid, 0);
    GHashTableIter iterator;
    if (overlays)
        g_hash_table_iter_init(&iterator, overlays);
    for (void *path, *text; overlays && g_hash_table_iter_next(&iterator, &path, &text);)
        change += lay_over(index, path, text);
    index->macro_version += change != 0;
}

guint64 index_version(const struct index *index)
{
    return index->version;
}

guint64 index_macro_version(const struct index *index)
{
    return index->macro_version;
}

const GPtrArray *index_files(const struct index *index)
{
    return index->files;
}

const struct indexed_file *index_file(struct index *index, const char *path)
{
    struct indexed_file *file = entry_for(index, path);
    if (!file->is_listed && !file->unsaved && !file->saved) {
        refresh_outline(file);
        open_outline(file);
    }
    return file;
}

static void add_to_list(GHashTable *lists, void *key, struct indexed_file *file)
{
    GPtrArray *list = g_hash_table_lookup(lists, key);
    if (!list)
        g_hash_table_insert(lists, key, list = g_ptr_array_new());
    if (list->len == 0 || list->pdata[list->len - 1] != file)
        g_ptr_array_add(list, file);
}

static GHashTable *function_table(struct index *index)
{
    if (index->functions)
        return index->functions;
    index->functions =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH(struct indexed_file *, file, index->files) {
        struct outline rest = file->outline;
        for (const struct outline_record *record; (record = outline_next_record(&rest));) {
            if (record->kind != RECORD_MACRO)
                add_to_list(index->functions, (void *)&record->name, file);
        }
    }
    return index->functions;
}

GPtrArray *index_definers(struct index *index, const char *name, unsigned kinds)
{
    name_key key = key_of_name(name);
    /* Macros are many and seldom asked for, so they get no table. */
    const GPtrArray *candidates =
        kinds & (1U << RECORD_MACRO) ? index->files : g_hash_table_lookup(function_table(index), &key);
    GPtrArray *definers = g_ptr_array_new();
    for (guint i = 0; candidates && i < candidates->len; i++) {
        struct indexed_file *file = candidates->pdata[i];
        if (outline_has_record(file->outline, key, kinds))
            g_ptr_array_add(definers, file);
    }
    return definers;
}

static guint hash_any_case(const void *text)
{
    guint hash = 0;
    for (const char *at = text; *at; at++)
        hash = hash * 33 + (guchar)g_ascii_tolower(*at);
    return hash;
}

static gboolean equal_in_any_case(const void *a, const void *b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}

static const GPtrArray *files_named(struct index *index, const char *name)
{
    if (!index->by_name) {
        index->by_name =
            g_hash_table_new_full(hash_any_case, equal_in_any_case, NULL, (GDestroyNotify)g_ptr_array_unref);
        FOR_EACH(struct indexed_file *, file, index->files)
            add_to_list(index->by_name, strrchr(file->path, '/') + 1, file);
    }
    return g_hash_table_lookup(index->by_name, name);
}

GPtrArray *index_headers_for(struct index *index, const char *includer, const struct inclusion *inclusion)
{
    GPtrArray *headers = g_ptr_array_new();
    g_autofree char *name = g_strdelimit(g_strdup(inclusion->name), "\\", '/');
    const GPtrArray *namesakes = files_named(index, strrchr(name, '/') ? strrchr(name, '/') + 1 : name);
    if (!namesakes)
        return headers;
    g_autofree char *folder = g_path_get_dirname(includer);
    g_autofree char *beside = g_canonicalize_filename(name + strspn(name, "/"), folder);
    g_autofree char *tail = g_canonicalize_filename(name, "/");
    FOR_EACH(struct indexed_file *, file, namesakes) {
        size_t length = strlen(file->path);
        if ((inclusion->flags & INCLUSION_QUOTED) && equal_in_any_case(file->path, beside)) {
            g_ptr_array_set_size(headers, 0);
            g_ptr_array_add(headers, file);
            break;
        }
        if (length >= strlen(tail) && equal_in_any_case(file->path + length - strlen(tail), tail))
            g_ptr_array_add(headers, file);
    }
    return headers;
}
