#include "driver/cache.h"

#include "base/checksum.h"
#include "base/limits.h"
#include "base/system.h"
#include "driver/dependencies.h"
#include "driver/linker.h"
#include "driver/wire.h"
#include "project/bundled.h"

#include <glib/gstdio.h>
#include <utime.h>

/*
 * An entry is a checksum, then the three fingerprints, the dependencies and a report or summaries.
 * The first digit of its name is that of its folder. Each folder has an equal share of the size limit, so a
 * run need only trim those that it wrote to.
 */
#define ENTRY_TYPE(content) "(tssay" content ")"
enum { CHECKSUM_LENGTH = sizeof(guint64), SHARDS = 16, BLOCK_BYTES = 512, SECONDS_PER_DAY = 24 * 60 * 60 };

/* They steer the search for headers, and for the compiler whose headers a database means. */
static const char *const header_path_variables[] = {
    "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SDKROOT", "PATH",
};

struct cache {
    char *folder, *index_store;
    GChecksum *setting; /* what all keys share */
    struct timespec opened;
    struct survey *survey;
    GVariant *last_read; /* while one is alive, GLib need not work out its type's layout again */
    bool is_written[SHARDS];
};

static void add_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)(text ? text : ""), text ? (gssize)strlen(text) + 1 : 1);
}

static bool add_build(GChecksum *sum, const char *path)
{
    GStatBuf file;
    if (g_stat(path, &file) != 0)
        return false;
    const gint64 marks[] = {file.st_size, file.st_mtime, system_modified_time(&file).tv_nsec};
    g_checksum_update(sum, (const guchar *)marks, sizeof marks);
    /* Some package managers give every file the same time, and each build its own folder. */
    g_autofree char *real = real_path(path);
    add_text(sum, real);
    return true;
}

struct cache *cache_open(const struct loader_options *options)
{
    g_autoptr(GChecksum) setting = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *program = system_program_path();
    /* An empty HOME gives a relative path, which would put the cache among the user's sources. */
    if (!g_path_is_absolute(g_get_user_cache_dir()) || !program || !add_build(setting, program))
        return NULL;
    g_autoptr(GChecksum) build = g_checksum_copy(setting);
    add_build(setting, libclang_path());
    add_text(setting, COROLINT_VERSION);
    g_autofree char *working_folder = g_get_current_dir();
    add_text(setting, working_folder);
    for (const char *const *database = options->databases; database && *database; database++)
        add_text(setting, *database);
    for (size_t i = 0; i < G_N_ELEMENTS(header_path_variables); i++)
        add_text(setting, g_getenv(header_path_variables[i]));

    struct cache *cache = g_new0(struct cache, 1);
    cache->folder = g_build_filename(g_get_user_cache_dir(), "corolint", "reports", NULL);
    cache->index_store =
        g_strdup_printf("%s/corolint/indexes/%.16s", g_get_user_cache_dir(), g_checksum_get_string(build));
    cache->setting = g_steal_pointer(&setting);
    cache->opened = system_file_clock();
    cache->survey = survey_new();
    return cache;
}

void cache_close(struct cache *cache)
{
    for (unsigned shard = 0; shard < SHARDS; shard++) {
        if (!cache->is_written[shard])
            continue;
        g_autofree char *folder = g_strdup_printf("%s/%x", cache->folder, shard);
        cache_trim(folder, LIMIT_CACHE_BYTES / SHARDS);
    }
    g_autofree char *indexes = g_path_get_dirname(cache->index_store);
    cache_trim(indexes, LIMIT_INDEX_CACHE_BYTES);
    g_free(cache->index_store);
    g_clear_pointer(&cache->last_read, g_variant_unref);
    survey_free(cache->survey);
    g_checksum_free(cache->setting);
    g_free(cache->folder);
    g_free(cache);
}

const char *cache_index_store(const struct cache *cache)
{
    return cache->index_store;
}

void cache_look_again(struct cache *cache, bool for_databases)
{
    survey_look_again(cache->survey, for_databases);
}

static char *key_of(const struct cache *cache, const struct job *job, const char *type)
{
    g_autoptr(GChecksum) sum = g_checksum_copy(cache->setting);
    add_text(sum, type);
    g_autofree char *real = real_path(job->load.path);
    add_text(sum, real);
    struct job saved = *job;
    saved.load.overlays = NULL;
    g_autoptr(GVariant) packed = g_variant_ref_sink(wire_pack_job(&saved));
    g_checksum_update(sum, g_variant_get_data(packed), (gssize)g_variant_get_size(packed));
    return g_strdup(g_checksum_get_string(sum));
}

static char *entry_path(const struct cache *cache, const char *key)
{
    return g_strdup_printf("%s/%c/%s", cache->folder, key[0], key);
}

/* It covers the key, so that an entry under another's name counts as corrupt. */
static guint64 seal_of(const char *key, const void *bytes, size_t size)
{
    return checksum_mix(checksum_of(key, strlen(key)), checksum_of(bytes, size));
}

static GVariant *read_entry(const struct cache *cache, const char *key, const char *type)
{
    g_autofree char *path = entry_path(cache, key);
    GStatBuf file;
    if (g_stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size > LIMIT_CACHE_BYTES / SHARDS)
        return NULL;
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &bytes, &size, NULL) || size <= CHECKSUM_LENGTH)
        return NULL;
    const char *body = bytes + CHECKSUM_LENGTH;
    guint64 checksum = seal_of(key, body, size - CHECKSUM_LENGTH);
    if (memcmp(&checksum, bytes, CHECKSUM_LENGTH) != 0)
        return NULL;
    /* Trimming goes by this time. */
    if (cache->opened.tv_sec - file.st_mtime > SECONDS_PER_DAY)
        g_utime(path, NULL);
    return g_variant_ref_sink(g_variant_new_from_data(G_VARIANT_TYPE(type), body, size - CHECKSUM_LENGTH,
                                                      TRUE, g_free, g_steal_pointer(&bytes)));
}

static bool write_entry(struct cache *cache, const char *key, GVariant *packed_dependencies, GVariant *report)
{
    g_autoptr(GBytes) dependencies = g_variant_get_data_as_bytes(packed_dependencies);
    g_autofree char *content_print = survey_content_print(cache->survey, dependencies);
    /* A file that changed during the run may have been read in either state. */
    if (!survey_is_settled(cache->survey, dependencies, cache->opened))
        return false;
    g_autoptr(GVariant) entry = g_variant_ref_sink(g_variant_new(
        "(tss**)", survey_status_print(cache->survey, dependencies),
        survey_own_print(cache->survey, dependencies), content_print, packed_dependencies, report));
    guint64 checksum = seal_of(key, g_variant_get_data(entry), g_variant_get_size(entry));
    g_autoptr(GString) bytes = g_string_new_len((const char *)&checksum, sizeof checksum);
    g_string_append_len(bytes, g_variant_get_data(entry), (gssize)g_variant_get_size(entry));

    g_autofree char *path = entry_path(cache, key);
    g_autofree char *folder = g_path_get_dirname(path);
    bool *is_written = &cache->is_written[g_ascii_xdigit_value(key[0])];
    if (!*is_written && g_mkdir_with_parents(folder, S_IRWXU) != 0)
        return false;
    *is_written = true;
    /* With nothing to replace, GLib does not wait for the disk. */
    g_remove(path);
    return g_file_set_contents_full(path, bytes->str, (gssize)bytes->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                    S_IRUSR | S_IWUSR, NULL);
}

static bool reads_overlay(const struct job *job, GVariant *packed_dependencies)
{
    g_autoptr(GBytes) dependencies = g_variant_get_data_as_bytes(packed_dependencies);
    return job->load.overlays && dependencies_include_any(dependencies, job->load.overlays);
}

static GVariant *find_entry(struct cache *cache, struct loader *loader, const struct job *job,
                            const char *type, GBytes **found)
{
    g_autofree char *key = key_of(cache, job, type);
    g_autoptr(GVariant) entry = read_entry(cache, key, type);
    if (!entry)
        return NULL;
    g_clear_pointer(&cache->last_read, g_variant_unref);
    cache->last_read = g_variant_ref(entry);
    guint64 old_status = 0;
    const char *old_own, *old_content;
    g_autoptr(GVariant) packed_dependencies = NULL;
    g_autoptr(GVariant) report = NULL;
    g_variant_get(entry, "(t&s&s**)", &old_status, &old_own, &old_content, &packed_dependencies, &report);
    if (reads_overlay(job, packed_dependencies))
        return NULL;
    GBytes *dependencies = *found = g_variant_get_data_as_bytes(packed_dependencies);
    bool is_untouched = survey_status_print(cache->survey, dependencies) == old_status;
    if (!is_untouched && !g_str_equal(survey_own_print(cache->survey, dependencies), old_own))
        return NULL;
    g_autoptr(GPtrArray) answers = dependencies_answers(dependencies);
    if (!loader_answers_hold(loader, &job->load, answers))
        return NULL;
    if (is_untouched)
        return g_steal_pointer(&report);
    g_autofree char *content = survey_content_print(cache->survey, dependencies);
    if (strcmp(content, old_content) != 0)
        return NULL;
    write_entry(cache, key, packed_dependencies, report);
    return g_steal_pointer(&report);
}

GVariant *cache_find_report(struct cache *cache, struct loader *loader, const struct job *job)
{
    g_autoptr(GBytes) dependencies = NULL;
    return find_entry(cache, loader, job, ENTRY_TYPE(WIRE_REPORT_TYPE), &dependencies);
}

GVariant *cache_find_summaries(struct cache *cache, struct loader *loader, const struct job *job,
                               GBytes **dependencies)
{
    GVariant *answers = find_entry(cache, loader, job, ENTRY_TYPE(STORED_ANSWERS_TYPE), dependencies);
    if (!answers)
        g_clear_pointer(dependencies, g_bytes_unref);
    return answers;
}

bool cache_store_summaries(struct cache *cache, const struct job *job, GBytes *dependencies,
                           GVariant *answers)
{
    g_autofree char *key = key_of(cache, job, ENTRY_TYPE(STORED_ANSWERS_TYPE));
    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, dependencies, TRUE));
    return write_entry(cache, key, packed, answers);
}

void cache_store_result(struct cache *cache, const struct job *job, GVariant *result)
{
    g_autofree char *key = key_of(cache, job, ENTRY_TYPE(WIRE_REPORT_TYPE));
    g_autoptr(GVariant) report = NULL;
    g_autoptr(GVariant) dependencies = NULL;
    g_variant_get(result, "(**)", &report, &dependencies);
    if (!reads_overlay(job, dependencies))
        write_entry(cache, key, dependencies, report);
}

struct stored_file {
    char *path;
    gint64 used, size;
};

static int newest_first(const void *a, const void *b)
{
    gint64 first = ((const struct stored_file *)a)->used;
    gint64 second = ((const struct stored_file *)b)->used;
    return (first < second) - (first > second);
}

void cache_trim(const char *folder, gint64 limit)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct stored_file));
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_lstat(path, &status) != 0)
            continue;
        struct stored_file file = {g_steal_pointer(&path), status.st_mtime,
                                   MAX(status.st_size, status.st_blocks * BLOCK_BYTES)};
        g_array_append_val(files, file);
    }
    g_array_sort(files, newest_first);
    gint64 total = 0;
    for (guint i = 0; i < files->len; i++) {
        const struct stored_file *file = &g_array_index(files, struct stored_file, i);
        total += file->size;
        if (total > limit)
            g_remove(file->path);
        g_free(file->path);
    }
}
