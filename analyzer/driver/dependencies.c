#include "driver/dependencies.h"

#include "base/checksum.h"
#include "base/each.h"
#include "base/limits.h"
#include "base/sort.h"
#include "base/system.h"
#include "project/discovery.h"
#include "project/path_hints.h"
#include "project/paths.h"

#include <glib/gstdio.h>

enum role {
    ROLE_FILE = 'f',
    ROLE_ABSENT = 'a',
    ROLE_FOLDER = 'd',
    ROLE_DATABASE_ROOT = 'r',
    ROLE_ANSWER = 'q'
};

/* FAT rounds times down by up to this. */
enum { COARSEST_TIME_STEP_SECONDS = 2 };

/* All zero where there is no such file. */
struct status {
    gint64 mode, inode, size;
    gint64 modified_seconds, modified_nanoseconds;
    gint64 changed_seconds, changed_nanoseconds;
};

struct sighting {
    struct status status;
    guint64 mark; /* of the status */
    char *digest; /* made on first use */
    bool changed_while_read;
    bool is_settled; /* so any later change shows in the status */
    guint look;      /* when the status was taken */
};

struct survey {
    GHashTable *sightings; /* role and path -> struct sighting */
    guint look;
    guint database_look; /* the last that searched for databases */
};

static void add_path(GString *list, enum role role, const char *path)
{
    g_string_append_c(list, (char)role);
    g_string_append_len(list, path, (gssize)strlen(path) + 1);
}

static void add_paths(GString *list, enum role role, const GPtrArray *paths)
{
    FOR_EACH(const char *, path, paths)
        add_path(list, role, path);
}

/* A long include path lacks thousands of headers. A folder's listing then stands for the many that it lacks.
 */
static void add_absences(GString *list, const GPtrArray *paths)
{
    enum { MOST_LISTED = 500, MOST_LISTED_IN_FOLDER = 2 };
    g_autoptr(GHashTable) counts = g_hash_table_new_full(long_string_hash, g_str_equal, g_free, NULL);
    FOR_EACH(const char *, path, paths) {
        char *folder = paths->len > MOST_LISTED && is_header_path(path) && !strstr(path, "/.")
                           ? g_path_get_dirname(path)
                           : NULL;
        guint count = folder ? GPOINTER_TO_UINT(g_hash_table_lookup(counts, folder)) + 1 : 0;
        if (count <= MOST_LISTED_IN_FOLDER)
            add_path(list, ROLE_ABSENT, path);
        else if (count == MOST_LISTED_IN_FOLDER + 1)
            add_path(list, ROLE_FOLDER, folder);
        if (folder)
            g_hash_table_insert(counts, folder, GUINT_TO_POINTER(count));
    }
}

GBytes *dependencies_of(const struct unit *unit)
{
    GString *list = g_string_new(NULL);
    g_string_printf(list, "%c%s%c", ROLE_FILE, unit->path, '\0');
    add_paths(list, ROLE_FILE, unit->inputs);
    add_absences(list, unit->absent_inputs);
    add_paths(list, ROLE_FOLDER, unit->listed_folders);
    add_paths(list, ROLE_ANSWER, unit->answers);
    if (unit->database_root)
        g_string_append_printf(list, "%c%s%c", ROLE_DATABASE_ROOT, unit->database_root, '\0');
    return g_string_free_to_bytes(list);
}

/* The entry after `entry`, or the first after NULL. */
static const char *next_of_any_role(GBytes *dependencies, const char *entry)
{
    gsize size;
    const char *list = g_bytes_get_data(dependencies, &size);
    const char *next = entry ? entry + strlen(entry) + 1 : list;
    return size > 0 && list[size - 1] == '\0' && next < list + size && *next ? next : NULL;
}

/* The same among those that are paths. */
static const char *next_entry(GBytes *dependencies, const char *entry)
{
    do
        entry = next_of_any_role(dependencies, entry);
    while (entry && entry[0] == ROLE_ANSWER);
    return entry;
}

void dependencies_add_to(GBytes *dependencies, struct unit *unit)
{
    for (const char *entry = NULL; (entry = next_of_any_role(dependencies, entry));) {
        const char *text = arena_string(unit->arena, entry + 1);
        if (entry[0] == ROLE_DATABASE_ROOT)
            unit->database_root = text;
        else if (entry[0] == ROLE_ANSWER || entry[0] == ROLE_FOLDER)
            g_ptr_array_add(entry[0] == ROLE_ANSWER ? unit->answers : unit->listed_folders, (void *)text);
        else
            g_ptr_array_add(entry[0] == ROLE_FILE ? unit->inputs : unit->absent_inputs, (void *)text);
    }
}

GPtrArray *dependencies_answers(GBytes *dependencies)
{
    GPtrArray *answers = g_ptr_array_new();
    for (const char *entry = NULL; (entry = next_of_any_role(dependencies, entry));) {
        if (entry[0] == ROLE_ANSWER)
            g_ptr_array_add(answers, (void *)(entry + 1));
    }
    return answers;
}

/* A header or SafeC file that is not on the disk would be in the folder's listing. */
static bool lacks_any(const char *folder, GHashTable *paths)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, paths);
    for (void *path; g_hash_table_iter_next(&iterator, &path, NULL);) {
        if (path_below(folder, path) && !is_main_file_path(path) && !g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

bool dependencies_include_any(GBytes *dependencies, GHashTable *paths)
{
    for (const char *entry = NULL; (entry = next_entry(dependencies, entry));) {
        if (entry[0] == ROLE_FOLDER ? lacks_any(entry + 1, paths) : g_hash_table_contains(paths, entry + 1))
            return true;
    }
    return false;
}

GBytes *dependencies_amend(GBytes *dependencies, const char *removed, const GPtrArray *added)
{
    GString *list = g_string_new(NULL);
    for (const char *entry = NULL; dependencies && (entry = next_of_any_role(dependencies, entry));) {
        if (!g_str_equal(entry + 1, removed))
            g_string_append_len(list, entry, (gssize)strlen(entry) + 1);
    }
    add_paths(list, ROLE_ABSENT, added);
    return g_string_free_to_bytes(list);
}

static void sighting_free(void *data)
{
    struct sighting *sighting = data;
    g_free(sighting->digest);
    g_free(sighting);
}

struct survey *survey_new(void)
{
    struct survey *survey = g_new0(struct survey, 1);
    survey->sightings = g_hash_table_new_full(long_string_hash, g_str_equal, g_free, sighting_free);
    return survey;
}

void survey_free(struct survey *survey)
{
    g_hash_table_unref(survey->sightings);
    g_free(survey);
}

void survey_look_again(struct survey *survey, bool for_databases)
{
    survey->look++;
    if (for_databases)
        survey->database_look = survey->look;
}

static struct status status_of(const char *path)
{
    GStatBuf file;
    if (g_stat(path, &file) != 0)
        return (struct status){0};
    return (struct status){file.st_mode,
                           (gint64)file.st_ino,
                           file.st_size,
                           file.st_mtime,
                           system_modified_time(&file).tv_nsec,
                           file.st_ctime,
                           system_changed_time(&file).tv_nsec};
}

/* Only which databases there are counts, so that a build's other files change nothing. */
static void sight_databases(struct sighting *sighting, const char *root)
{
    g_autoptr(GPtrArray) databases = discover_databases(root);
    g_autoptr(GString) paths = g_string_new(NULL);
    /* The newest one's status shows whether the list changed during a run. */
    FOR_EACH(const char *, path, databases) {
        g_string_append_printf(paths, "%s\n", path);
        struct status status = status_of(path);
        const struct status *newest = &sighting->status;
        if (status.changed_seconds > newest->changed_seconds ||
            (status.changed_seconds == newest->changed_seconds &&
             status.changed_nanoseconds > newest->changed_nanoseconds))
            sighting->status = status;
    }
    sighting->status.inode = g_str_hash(paths->str);
    sighting->digest = g_strdup(paths->str);
}

static struct sighting *sight(struct survey *survey, const char *entry)
{
    struct sighting *sighting = g_hash_table_lookup(survey->sightings, entry);
    if (sighting && sighting->look >= (entry[0] == ROLE_DATABASE_ROOT ? survey->database_look : survey->look))
        return sighting;
    struct sighting fresh = {.look = survey->look};
    if (entry[0] == ROLE_DATABASE_ROOT)
        sight_databases(&fresh, entry + 1);
    else
        fresh.status = status_of(entry + 1);
    fresh.mark = checksum_of(&fresh.status, sizeof fresh.status);
    if (!sighting)
        g_hash_table_insert(survey->sightings, g_strdup(entry), sighting = g_new0(struct sighting, 1));
    if (sighting->is_settled && sighting->mark == fresh.mark && !fresh.digest)
        fresh.digest = g_steal_pointer(&sighting->digest);
    g_free(sighting->digest);
    *sighting = fresh;
    return sighting;
}

static char *folder_digest(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (!folder)
        return g_strdup("unreadable");
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));) {
        /* No listing takes hidden names, and editors keep making them. */
        if (name[0] == '.')
            continue;
        g_autofree char *child = g_build_filename(path, name, NULL);
        g_autofree char *target = g_file_read_link(child, NULL);
        g_ptr_array_add(names, g_strconcat(name, "/", target, NULL));
    }
    sort_strings(names);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    FOR_EACH(const char *, name, names)
        g_checksum_update(sum, (const guchar *)name, (gssize)strlen(name) + 1);
    return g_strdup(g_checksum_get_string(sum));
}

static char *file_digest(const char *path, const struct status *status)
{
    if (status->size > LIMIT_FILE_BYTES)
        return g_strdup_printf("%" G_GINT64_FORMAT " bytes of %" G_GINT64_FORMAT ".%" G_GINT64_FORMAT,
                               status->size, status->changed_seconds, status->changed_nanoseconds);
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &text, &length, NULL))
        return g_strdup("unreadable");
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, length);
}

static const char *digest_of(struct sighting *sighting, const char *entry)
{
    const struct status *status = &sighting->status;
    if (status->mode == 0)
        return "absent";
    if (!S_ISREG(status->mode) && !(S_ISDIR(status->mode) && entry[0] == ROLE_FOLDER))
        return "no file";
    if (!sighting->digest) {
        sighting->digest = S_ISDIR(status->mode) ? folder_digest(entry + 1) : file_digest(entry + 1, status);
        struct status after = status_of(entry + 1);
        sighting->changed_while_read = memcmp(&after, status, sizeof after) != 0;
    }
    return sighting->digest;
}

guint64 survey_status_print(struct survey *survey, GBytes *dependencies)
{
    guint64 print = 0;
    for (const char *entry = NULL; (entry = next_entry(dependencies, entry));)
        print = checksum_mix(print, sight(survey, entry)->mark);
    return print;
}

const char *survey_own_print(struct survey *survey, GBytes *dependencies)
{
    const char *entry = next_entry(dependencies, NULL);
    return entry ? digest_of(sight(survey, entry), entry) : "";
}

char *survey_content_print(struct survey *survey, GBytes *dependencies)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (const char *entry = NULL; (entry = next_entry(dependencies, entry));)
        g_checksum_update(sum, (const guchar *)digest_of(sight(survey, entry), entry), -1);
    return g_strdup(g_checksum_get_string(sum));
}

static bool changed_before(const struct status *status, struct timespec time)
{
    if (status->changed_nanoseconds == 0)
        return status->changed_seconds + COARSEST_TIME_STEP_SECONDS <= time.tv_sec;
    return status->changed_seconds < time.tv_sec ||
           (status->changed_seconds == time.tv_sec && status->changed_nanoseconds < time.tv_nsec);
}

bool survey_is_settled(struct survey *survey, GBytes *dependencies, struct timespec since)
{
    for (const char *entry = NULL; (entry = next_entry(dependencies, entry));) {
        struct sighting *sighting = sight(survey, entry);
        bool is_gone = entry[0] == ROLE_FILE && sighting->status.mode == 0;
        sighting->is_settled = !sighting->changed_while_read && changed_before(&sighting->status, since);
        if (is_gone || !sighting->is_settled)
            return false;
    }
    return true;
}
