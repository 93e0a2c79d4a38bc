#include "driver/walk.h"

#include "base/arena.h"
#include "base/each.h"
#include "base/sort.h"
#include "driver/load.h"
#include "project/git.h"
#include "project/paths.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

struct walk {
    const char *top;     /* the folder that was named */
    GHashTable *files;   /* sets of real paths */
    GHashTable *visited; /* folders */
    GHashTable *ignored;
    struct configs *configs;
    struct report *unread;
};

static void walk_folder(struct walk *walk, const char *folder, bool is_entry);

static GHashTable *new_path_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Where git cannot answer nothing is ignored, which errs on the side of checking. */
static void learn_ignored(struct walk *walk, const char *folder)
{
    g_autoptr(GPtrArray) names = git_fields(
        folder, GIT_ARGUMENTS("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"),
        NULL);
    if (!names)
        return;
    FOR_EACH(const char *, name, names)
        g_hash_table_add(walk->ignored, g_canonicalize_filename(name, folder));
}

/* Whether git would ignore any source file in the folder, whatever its name. */
static bool is_ignored_whole(const char *folder)
{
    g_autofree char *root = repository_root(folder);
    g_autofree char *answer =
        root && !g_str_equal(root, folder)
            ? git_line(folder, GIT_ARGUMENTS("check-ignore", "--quiet", "--no-index", "--", "~.c"), NULL)
            : NULL;
    return answer != NULL;
}

static bool is_version_control_folder(const char *name)
{
    return g_strv_contains((const char *const[]){".git", ".hg", ".svn", ".jj", NULL}, name);
}

static bool holds_fetched_packages(const char *folder, const char *name)
{
    g_autofree char *manifest =
        g_str_equal(name, "deps") ? g_build_filename(folder, "Package.toml", NULL) : NULL;
    return manifest && g_file_test(manifest, G_FILE_TEST_EXISTS);
}

static bool is_excluded(struct configs *configs, const char *path)
{
    return configs && configs_exclude(configs, path);
}

static void follow_link(struct walk *walk, const char *link)
{
    if (is_excluded(walk->configs, link))
        return;
    g_autofree char *target = real_path(link);
    if (g_file_test(target, G_FILE_TEST_IS_DIR)) {
        /* What lies below the top is reached anyway, and what lies above it was not asked for. */
        if (!path_below(walk->top, target) && !path_below(target, walk->top))
            walk_folder(walk, target, true);
    } else if (g_file_test(target, G_FILE_TEST_IS_REGULAR) && is_source_path(link)) {
        g_hash_table_add(walk->files, g_steal_pointer(&target));
    }
}

static void visit(struct walk *walk, const char *folder, const struct dirent *entry)
{
    if (g_str_equal(entry->d_name, ".") || g_str_equal(entry->d_name, "..") ||
        is_version_control_folder(entry->d_name) || holds_fetched_packages(folder, entry->d_name))
        return;
    g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
    if (g_hash_table_contains(walk->ignored, path))
        return;
    bool is_unknown = entry->d_type == DT_UNKNOWN;
    if (entry->d_type == DT_LNK || (is_unknown && g_file_test(path, G_FILE_TEST_IS_SYMLINK)))
        follow_link(walk, path);
    else if (entry->d_type == DT_DIR || (is_unknown && g_file_test(path, G_FILE_TEST_IS_DIR)))
        walk_folder(walk, path, false);
    else if ((entry->d_type == DT_REG || (is_unknown && g_file_test(path, G_FILE_TEST_IS_REGULAR))) &&
             is_source_path(path))
        g_hash_table_add(walk->files, g_steal_pointer(&path));
}

/* `is_entry`: the walk did not come down from the parent, so git has not yet been asked about this place. */
static void walk_folder(struct walk *walk, const char *folder, bool is_entry)
{
    if (!g_hash_table_add(walk->visited, g_strdup(folder)))
        return;
    DIR *listing = opendir(folder);
    if (!listing) {
        const char *reason = arena_printf(walk->unread->arena,
                                          "cannot list the folder: %s; check its permissions or exclude it",
                                          g_strerror(errno));
        if (!is_excluded(walk->configs, folder))
            report_add_incomplete(walk->unread, folder, 1, reason, true);
        return;
    }
    g_autofree char *marker = g_build_filename(folder, ".git", NULL);
    g_autofree char *root = is_entry ? repository_root(folder) : NULL;
    bool is_asked_for = g_str_equal(folder, walk->top) && is_ignored_whole(folder);
    if (!is_asked_for && (root || g_file_test(marker, G_FILE_TEST_EXISTS)))
        learn_ignored(walk, folder);
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        visit(walk, folder, entry);
    closedir(listing);
}

GPtrArray *sorted_paths(GHashTable *set)
{
    GPtrArray *sorted = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, set);
    for (void *path = NULL; g_hash_table_iter_next(&iterator, &path, NULL);)
        g_ptr_array_add(sorted, g_strdup(path));
    sort_strings(sorted);
    return sorted;
}

GPtrArray *find_source_files(const char *const *paths, struct configs *configs, struct report *unread)
{
    g_autoptr(GHashTable) files = new_path_set();
    for (; *paths; paths++) {
        g_autofree char *path = real_path(*paths);
        g_autofree char *spelled = g_canonicalize_filename(*paths, NULL);
        if (!g_str_equal(spelled, path) && is_excluded(configs, spelled))
            continue;
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            g_hash_table_add(files, g_steal_pointer(&path));
            continue;
        }
        g_autoptr(GHashTable) visited = new_path_set();
        g_autoptr(GHashTable) ignored = new_path_set();
        walk_folder(&(struct walk){path, files, visited, ignored, configs, unread}, path, true);
    }
    return sorted_paths(files);
}
