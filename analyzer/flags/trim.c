#include "flags/trim.h"

#include "base/each.h"

#include <string.h>

enum { SHORTEST_PATH_TO_TRIM = 6 };

struct trimmer {
    struct projects *projects;
    GPtrArray *folders;     /* the whole path of the last file, which the next is likely to share */
    GHashTable *holders;    /* header name -> those folders that have it */
    GHashTable *used;       /* folders */
    GHashTable *unforeseen; /* folders that a forecast missed, and that stay from then on */
};

struct trimmer *trimmer_new(struct projects *projects)
{
    struct trimmer *trimmer = g_new(struct trimmer, 1);
    *trimmer = (struct trimmer){
        .projects = projects,
        .folders = g_ptr_array_new_with_free_func(g_free),
        .holders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        .used = g_hash_table_new(g_str_hash, g_str_equal),
        .unforeseen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return trimmer;
}

void trimmer_free(struct trimmer *trimmer)
{
    g_hash_table_unref(trimmer->unforeseen);
    g_hash_table_unref(trimmer->used);
    g_hash_table_unref(trimmer->holders);
    g_ptr_array_unref(trimmer->folders);
    g_free(trimmer);
}

static void set_folders(struct trimmer *trimmer, const GPtrArray *folders)
{
    g_hash_table_remove_all(trimmer->used);
    bool is_same = folders->len == trimmer->folders->len;
    for (guint i = 0; is_same && i < folders->len; i++)
        is_same = g_str_equal(folders->pdata[i], trimmer->folders->pdata[i]);
    if (is_same)
        return;
    g_hash_table_remove_all(trimmer->holders);
    g_ptr_array_set_size(trimmer->folders, 0);
    FOR_EACH(const char *, folder, folders)
        g_ptr_array_add(trimmer->folders, g_strdup(folder));
}

static const GPtrArray *holders_of(struct trimmer *trimmer, const char *name)
{
    GPtrArray *holders = g_hash_table_lookup(trimmer->holders, name);
    if (holders)
        return holders;
    holders = g_ptr_array_new();
    FOR_EACH(char *, folder, trimmer->folders) {
        if (disk_has(projects_disk(trimmer->projects), folder, name))
            g_ptr_array_add(holders, folder);
    }
    g_hash_table_insert(trimmer->holders, g_strdup(name), holders);
    return holders;
}

static void visit(GHashTable *visited, GPtrArray *queue, const char *folder, const char *name)
{
    char *path = strstr(name, "./") || name[0] == '/' ? g_canonicalize_filename(name, folder)
                                                      : g_strconcat(folder, "/", name, NULL);
    if (g_hash_table_contains(visited, path)) {
        g_free(path);
        return;
    }
    g_hash_table_add(visited, path);
    g_ptr_array_add(queue, path);
}

/* Follows every #include, whatever #if it stands under. */
static void forecast(struct trimmer *trimmer, GHashTable *visited, GPtrArray *queue)
{
    struct disk *disk = projects_disk(trimmer->projects);
    FOR_EACH(const char *, path, queue) {
        g_autofree char *home = g_path_get_dirname(path);
        const GPtrArray *inclusions = project_inclusions(trimmer->projects, path);
        FOR_EACH(const struct inclusion *, inclusion, inclusions) {
            const GPtrArray *holders = holders_of(trimmer, inclusion->name);
            FOR_EACH(char *, folder, holders)
                g_hash_table_add(trimmer->used, folder);
            if (inclusion->is_quoted && disk_has(disk, home, inclusion->name))
                visit(visited, queue, home, inclusion->name);
            else if (holders->len > 0)
                visit(visited, queue, holders->pdata[0], inclusion->name);
        }
    }
}

/* The file, what -include names, and what a macro names, as in -DCONFIG="config.h". */
static bool find_starts(struct trimmer *trimmer, const struct flags *flags, GHashTable *visited,
                        GPtrArray *queue)
{
    FOR_EACH(const char *, flag, flags->kept) {
        const char *forced = flag_forced_header(flag);
        if (forced && forced[0] != '/')
            return false;
        g_autofree char *name = forced ? g_strdup(forced) : flag_defined_header(flag);
        if (!name)
            continue;
        const GPtrArray *holders = holders_of(trimmer, name);
        FOR_EACH(char *, folder, holders) {
            if (name[0] != '/')
                g_hash_table_add(trimmer->used, folder);
            visit(visited, queue, folder, name);
        }
    }
    return true;
}

static bool is_left_out(const struct trimmer *trimmer, const char *folder)
{
    return !g_hash_table_contains(trimmer->used, folder) &&
           !g_hash_table_contains(trimmer->unforeseen, folder);
}

struct flags *trimmer_trim(struct trimmer *trimmer, const char *path, const struct flags *flags)
{
    g_autoptr(GPtrArray) folders = flags_search_path(flags, true);
    if (folders->len < SHORTEST_PATH_TO_TRIM)
        return NULL;
    set_folders(trimmer, folders);
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    visit(visited, queue, "/", path);
    disk_set_noting(projects_disk(trimmer->projects), false);
    bool is_foreseeable = find_starts(trimmer, flags, visited, queue);
    if (is_foreseeable)
        forecast(trimmer, visited, queue);
    disk_set_noting(projects_disk(trimmer->projects), true);
    if (!is_foreseeable)
        return NULL;

    struct flags *trimmed = flags_new();
    trimmed->dialect = flags->dialect;
    FOR_EACH(const char *, flag, flags->kept) {
        const char *folder = flag_folder(flag);
        if (!folder || !is_left_out(trimmer, folder))
            g_ptr_array_add(trimmed->kept, g_strdup(flag));
    }
    return trimmed;
}

bool trimmer_was_right(struct trimmer *trimmer, GHashTable *names)
{
    bool was_right = true;
    disk_set_noting(projects_disk(trimmer->projects), false);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, names);
    for (void *name; g_hash_table_iter_next(&iterator, &name, NULL);) {
        const GPtrArray *holders = holders_of(trimmer, name);
        FOR_EACH(const char *, folder, holders) {
            if (*(const char *)name == '/' || !is_left_out(trimmer, folder))
                continue;
            g_hash_table_add(trimmer->unforeseen, g_strdup(folder));
            was_right = false;
        }
    }
    disk_set_noting(projects_disk(trimmer->projects), true);
    return was_right;
}
