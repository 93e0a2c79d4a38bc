#include "flags/lookup.h"

#include "base/each.h"

#include <string.h>

static const char commands_name[] = "compile_commands.json";
static const char flags_name[] = "compile_flags.txt";

struct databases {
    char *named;
    GHashTable *read; /* path -> database */
};

struct search {
    struct databases *databases;
    struct disk *disk;
    struct unit *unit;
    const char *path;
    const struct database *best;
};

static const struct database *open_database(struct databases *databases, const char *path, GError **error)
{
    struct database *database = g_hash_table_lookup(databases->read, path);
    if (database && database_is_current(database))
        return database;
    database = database_read(path, error);
    if (database)
        g_hash_table_insert(databases->read, g_strdup(path), database);
    return database;
}

static char *named_file(const char *named, GError **error)
{
    if (g_file_test(named, G_FILE_TEST_IS_REGULAR))
        return g_canonicalize_filename(named, NULL);
    g_autofree char *folder = g_canonicalize_filename(named, NULL);
    const char *const names[] = {commands_name, flags_name};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                "there is no %s or %s in '%s'; generate one (cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or "
                "bear -- make), or leave out -p",
                commands_name, flags_name, named);
    return NULL;
}

struct databases *databases_new(const char *named, GError **error)
{
    struct databases *databases = g_new0(struct databases, 1);
    databases->read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)database_free);
    if (!named)
        return databases;
    databases->named = named_file(named, error);
    if (databases->named && open_database(databases, databases->named, error))
        return databases;
    databases_free(databases);
    return NULL;
}

void databases_free(struct databases *databases)
{
    g_hash_table_unref(databases->read);
    g_free(databases->named);
    g_free(databases);
}

/* Each of these returns whether the search is over. */
static bool try_file(struct search *search, const char *folder, const char *name)
{
    if (!disk_has(search->disk, folder, name))
        return false;
    g_autofree char *path = g_canonicalize_filename(name, folder);
    disk_depend_on_file(search->disk, path);
    g_autoptr(GError) error = NULL;
    const struct database *database = open_database(search->databases, path, &error);
    if (!database) {
        const struct source *source = unit_adopt_source(search->unit, source_new(path, "", 0));
        /* It fails the run: without the build's flags, other code would be checked than is built. */
        unit_add_problem(search->unit, (struct span){source, 0, 0}, true, "%s", error->message)->kind =
            PROBLEM_SETUP;
        return false;
    }
    bool is_listed = database_lists(database, search->path);
    if (is_listed || !search->best)
        search->best = database;
    return is_listed;
}

static bool is_build_folder(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, "build") || g_str_equal(lower, "out/") || g_str_equal(lower, "debug/") ||
           g_str_equal(lower, "release/");
}

/* build-arm, cmake-build-debug, build/release, out/build/x64 */
static bool try_build_folders(struct search *search, const char *folder, bool is_in_build_folder)
{
    const GPtrArray *names = disk_list(search->disk, folder);
    FOR_EACH(const char *, name, names) {
        bool is_build = is_build_folder(name);
        if (!g_str_has_suffix(name, "/") || !(is_build || is_in_build_folder))
            continue;
        g_autofree char *child = g_canonicalize_filename(name, folder);
        if (try_file(search, child, commands_name))
            return true;
        bool is_configured = disk_has(search->disk, child, "CMakeCache.txt");
        if (is_build && !is_configured && try_build_folders(search, child, true))
            return true;
    }
    return false;
}

static bool try_folder(struct search *search, const char *folder)
{
    if (try_file(search, folder, commands_name) || try_file(search, folder, flags_name) ||
        try_file(search, folder, "build/compile_commands.json"))
        return true;
    bool is_top = disk_has(search->disk, folder, ".git");
    bool has_build_system = is_top || disk_has(search->disk, folder, "CMakeLists.txt") ||
                            disk_has(search->disk, folder, "meson.build");
    if (has_build_system && try_build_folders(search, folder, false))
        return true;
    /* A submodule's .git is a file, and its flags come from the project around it. */
    return is_top && disk_has(search->disk, folder, ".git/HEAD");
}

const struct database *databases_find(struct databases *databases, struct disk *disk, const char *path,
                                      struct unit *unit)
{
    struct search search = {databases, disk, unit, path, NULL};
    if (databases->named) {
        try_file(&search, "/", databases->named);
        return search.best;
    }
    g_autofree char *folder = g_strdup(path);
    for (char *slash; (slash = strrchr(folder, '/')) && slash != folder;) {
        *slash = '\0';
        if (try_folder(&search, folder))
            break;
    }
    return search.best;
}
