#include "project/discovery.h"

#include "base/each.h"
#include "base/sort.h"

#include <dirent.h>
#include <glob.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

/* Far above any project. The walk is breadth first, so a tree that is larger loses its deepest folders. */
enum { MOST_FOLDERS = 100000 };

/* They are large, and no build of the project puts its database there. */
static const char *const barren_folders[] = {
    ".", "..", ".git", ".hg", ".svn", "node_modules", "CMakeFiles", "__pycache__", "site-packages", NULL};

/* A link to a folder does not count as one, so that no walk can loop. */
static unsigned char type_of(const char *folder, const struct dirent *child)
{
    if (child->d_type != DT_UNKNOWN)
        return child->d_type;
    g_autofree char *path = g_build_filename(folder, child->d_name, NULL);
    struct stat status;
    return lstat(path, &status) == 0 ? IFTODT(status.st_mode) : DT_UNKNOWN;
}

static void read_folder(const char *path, GPtrArray *folders, GPtrArray *databases)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *child; (child = readdir(folder));) {
        unsigned char type = type_of(path, child);
        if (type == DT_DIR) {
            if (folders->len < MOST_FOLDERS && !g_strv_contains(barren_folders, child->d_name))
                g_ptr_array_add(folders, g_build_filename(path, child->d_name, NULL));
        } else if (type == DT_LNK || g_str_equal(child->d_name, COMMANDS_NAME)) {
            /* A link may lead to a build folder on another disk. */
            bool is_named = g_str_equal(child->d_name, COMMANDS_NAME);
            g_autofree char *file =
                g_build_filename(path, child->d_name, is_named ? NULL : COMMANDS_NAME, NULL);
            if (databases && g_file_test(file, G_FILE_TEST_EXISTS))
                g_ptr_array_add(databases, g_steal_pointer(&file));
        }
    }
    closedir(folder);
}

/* Gives the folders, the root among them. `databases` may be NULL. */
static GPtrArray *walk(const char *root, GPtrArray *databases)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(root));
    FOR_EACH(const char *, folder, folders)
        read_folder(folder, folders, databases);
    return folders;
}

GPtrArray *discover_databases(const char *root)
{
    GPtrArray *databases = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_unref(walk(root, databases));
    sort_strings(databases);
    return databases;
}

char *database_at(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (g_file_test(absolute, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&absolute);
    const char *const names[] = {COMMANDS_NAME, FLAGS_NAME};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *file = g_build_filename(absolute, names[i], NULL);
        if (g_file_test(file, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&file);
    }
    return NULL;
}

static char *glob_below(const char *folder, const char *pattern)
{
    GString *whole = g_string_new(NULL);
    for (const char *at = g_path_is_absolute(pattern) ? "" : folder; *at; at++)
        g_string_append_printf(whole, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    g_string_append_printf(whole, "%s%s", whole->len > 0 ? "/" : "", pattern);
    return g_string_free(whole, FALSE);
}

/* glob() does not know `**`, which stands for any number of folders. */
static void expand(const char *folder, const char *pattern, GPtrArray *paths)
{
    const char *stars = strstr(pattern, "**");
    g_autofree char *head = stars ? g_strndup(pattern, (size_t)(stars - pattern)) : g_strdup(pattern);
    g_autofree char *whole = glob_below(folder, head);
    glob_t matches = {0};
    glob(whole, 0, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        if (!stars) {
            g_ptr_array_add(paths, g_strdup(matches.gl_pathv[i]));
            continue;
        }
        g_autoptr(GPtrArray) folders = walk(matches.gl_pathv[i], NULL);
        FOR_EACH(const char *, below, folders)
            expand(below, stars + strspn(stars, "*/"), paths);
    }
    globfree(&matches);
}

/* A wildcard at the end also matches the other files of a build folder. */
static bool may_be_database(const char *path, const char *pattern)
{
    return !g_str_has_suffix(pattern, "*") || g_str_has_suffix(path, "/" COMMANDS_NAME) ||
           g_str_has_suffix(path, "/" FLAGS_NAME);
}

GPtrArray *databases_matching(const char *folder, const char *pattern)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *forward = g_strdelimit(g_strdup(pattern), "\\", '/');
    g_autofree char *literal = g_canonicalize_filename(forward, folder);
    if (g_file_test(literal, G_FILE_TEST_EXISTS))
        g_ptr_array_add(paths, g_steal_pointer(&literal));
    else
        expand(folder, forward, paths);
    GPtrArray *databases = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH(const char *, path, paths) {
        g_autofree char *database = database_at(path);
        if (database && may_be_database(database, pattern))
            g_ptr_array_add(databases, g_steal_pointer(&database));
    }
    sort_strings(databases);
    return databases;
}
