#include "project/index_store.h"

#include "base/checksum.h"
#include "base/each.h"

#include <glib/gstdio.h>
#include <string.h>

/* The store has a checksum, then each file's path, stamp and outline. */
#define ENTRIES_TYPE "a(ayt" OUTLINE_TYPE ")"

enum {
    FILES_FOR_A_THREAD = 32,
    /* A file that changed this lately may change again and keep its times. FAT counts in steps of 2 s. */
    RECENT_SECONDS = 2,
};

struct queue {
    const GPtrArray *files;
    gint next, changed;
};

/* 0 where it could not show a change. */
static guint64 stamp_of(const char *path)
{
    GStatBuf file;
    if (g_stat(path, &file) != 0 || g_get_real_time() / G_USEC_PER_SEC - file.st_ctime <= RECENT_SECONDS)
        return 0;
    const gint64 marks[] = {(gint64)file.st_ino, file.st_size, file.st_mtime, file.st_ctime};
    return checksum_of(marks, sizeof marks);
}

bool refresh_outline(struct indexed_file *file)
{
    guint64 stamp = stamp_of(file->path);
    if (stamp != 0 && stamp == file->stamp)
        return false;
    g_autoptr(Source) source = source_read_real(file->path, NULL, NULL);
    g_clear_pointer(&file->saved, g_variant_unref);
    file->saved = source ? outline_of(source) : NULL;
    file->stamp = stamp;
    if (file->saved)
        g_variant_get_data(file->saved);
    return true;
}

static void *work_off(void *data)
{
    struct queue *queue = data;
    for (guint i; (i = (guint)g_atomic_int_add(&queue->next, 1)) < queue->files->len;) {
        if (refresh_outline(queue->files->pdata[i]))
            g_atomic_int_inc(&queue->changed);
    }
    return NULL;
}

static GVariant *read_store(const char *store)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(store, FALSE, NULL);
    guint64 checksum = 0;
    if (!mapped || g_mapped_file_get_length(mapped) <= sizeof checksum)
        return NULL;
    const char *bytes = g_mapped_file_get_contents(mapped);
    size_t size = g_mapped_file_get_length(mapped) - sizeof checksum;
    memcpy(&checksum, bytes, sizeof checksum);
    if (checksum != checksum_of(bytes + sizeof checksum, size))
        return NULL;
    return g_variant_ref_sink(g_variant_new_from_data(G_VARIANT_TYPE(ENTRIES_TYPE), bytes + sizeof checksum,
                                                      size, TRUE, (GDestroyNotify)g_mapped_file_unref,
                                                      g_steal_pointer(&mapped)));
}

static void take_stored(const GPtrArray *files, const char *store)
{
    g_autoptr(GVariant) entries = read_store(store);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(struct indexed_file *, file, files)
        g_hash_table_insert(by_path, (void *)file->path, file);
    for (size_t i = 0; entries && i < g_variant_n_children(entries); i++) {
        const char *path = NULL;
        guint64 stamp = 0;
        g_autoptr(GVariant) outline = NULL;
        g_variant_get_child(entries, i, "(^&ayt*)", &path, &stamp, &outline);
        struct indexed_file *file = g_hash_table_lookup(by_path, path);
        if (file && !file->saved) {
            file->saved = g_steal_pointer(&outline);
            file->stamp = stamp;
        }
    }
}

static void write_store(const GPtrArray *files, const char *store)
{
    GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(ENTRIES_TYPE));
    FOR_EACH(const struct indexed_file *, file, files) {
        if (file->saved && file->stamp != 0)
            g_variant_builder_add(&builder, "(^ayt*)", file->path, file->stamp, file->saved);
    }
    g_autoptr(GVariant) entries = g_variant_ref_sink(g_variant_builder_end(&builder));
    size_t size = g_variant_get_size(entries);
    g_autofree guint64 *bytes = g_malloc(sizeof *bytes + size);
    g_variant_store(entries, bytes + 1);
    bytes[0] = checksum_of(bytes + 1, size);
    g_autofree char *folder = g_path_get_dirname(store);
    g_mkdir_with_parents(folder, S_IRWXU);
    /* With nothing to replace, GLib does not wait for the disk. */
    g_remove(store);
    g_file_set_contents_full(store, (const char *)bytes, (gssize)(sizeof *bytes + size),
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                             S_IRUSR | S_IWUSR, NULL);
}

bool refresh_outlines(const GPtrArray *files, const char *store, unsigned threads)
{
    bool is_first = files->len > 0 && !((const struct indexed_file *)files->pdata[0])->saved;
    bool is_stored = store && files->len >= FILES_FOR_A_THREAD;
    if (is_stored && is_first)
        take_stored(files, store);
    struct queue queue = {files, 0, 0};
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    for (GThread *thread; helpers->len + 1 < MIN(threads, files->len / FILES_FOR_A_THREAD) &&
                          (thread = g_thread_try_new("index", work_off, &queue, NULL));)
        g_ptr_array_add(helpers, thread);
    work_off(&queue);
    FOR_EACH(GThread *, thread, helpers)
        g_thread_join(thread);
    /* To outline a few files again costs less than to write all. */
    if (is_stored && (guint)queue.changed >= MIN(files->len / 2, FILES_FOR_A_THREAD))
        write_store(files, store);
    return is_first || queue.changed > 0;
}
