#include "project/lookup.h"

#include "base/each.h"
#include "project/database.h"
#include "project/discovery.h"
#include "project/path_hints.h"

#include <string.h>

struct databases {
    GPtrArray *named;
    GHashTable *read;       /* path -> database */
    GHashTable *discovered; /* a project's root -> list of paths */
};

struct lookup {
    struct databases *databases;
    struct disk *disk;
    struct unit *unit;
    const char *path;
    const char *root;
    GPtrArray *usable; /* struct database */
    GPtrArray *builds;
};

static const struct database *open_database(struct databases *databases, const char *path)
{
    struct database *database = g_hash_table_lookup(databases->read, path);
    if (!database || !database_is_current(database)) {
        database = database_read(path);
        g_hash_table_insert(databases->read, g_strdup(path), database);
    }
    return database;
}

static bool add_named(struct databases *databases, const char *named, GError **error)
{
    char *path = database_at(named);
    if (!path) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                    "there is no " COMMANDS_NAME " or " FLAGS_NAME " in '%s'; generate one (cmake "
                    "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or bear -- make), or leave out -p",
                    named);
        return false;
    }
    g_ptr_array_add(databases->named, path);
    const char *fault = database_fault(open_database(databases, path));
    if (fault)
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, fault);
    return !fault;
}

struct databases *databases_new(const char *const *named, GError **error)
{
    struct databases *databases = g_new0(struct databases, 1);
    databases->named = g_ptr_array_new_with_free_func(g_free);
    databases->read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)database_free);
    databases->discovered =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (; named && *named; named++) {
        if (!add_named(databases, *named, error)) {
            databases_free(databases);
            return NULL;
        }
    }
    return databases;
}

void databases_free(struct databases *databases)
{
    g_hash_table_unref(databases->discovered);
    g_hash_table_unref(databases->read);
    g_ptr_array_unref(databases->named);
    g_free(databases);
}

void databases_look_again(struct databases *databases)
{
    g_hash_table_remove_all(databases->discovered);
}

static void consult(struct lookup *lookup, const char *path)
{
    if (!disk_has(lookup->disk, "/", path))
        return;
    disk_depend_on_file(lookup->disk, path);
    /* A link to a database is the same database, and its relative paths start from where it really lies. */
    g_autofree char *real = g_str_has_suffix(path, ".json") ? real_path(path) : g_strdup(path);
    FOR_EACH(const struct database *, known, lookup->usable) {
        if (g_str_equal(database_path(known), real))
            return;
    }
    const struct database *database = open_database(lookup->databases, real);
    if (!database_fault(database)) {
        g_ptr_array_add(lookup->usable, (void *)database);
        return;
    }
    const struct source *source = unit_adopt_source(lookup->unit, source_new(real, "", 0));
    /* It fails the run: without the build's flags, other code would be checked than is built. */
    unit_add_problem(lookup->unit, (struct span){source, 0, 0}, true, "%s", database_fault(database))->kind =
        PROBLEM_SETUP;
}

/* How many folders lie between a database and the nearest one that it shares with the file. */
static unsigned detour_to(const char *database, const char *path)
{
    return folder_count(database) - shared_folders(database, path);
}

static int nearest_first(const void *a, const void *b, void *path)
{
    const char *first = *(const char *const *)a;
    const char *second = *(const char *const *)b;
    int order = (int)shared_folders(second, path) - (int)shared_folders(first, path);
    if (order == 0)
        order = (int)folder_count(first) - (int)folder_count(second);
    if (order == 0)
        order = g_str_has_suffix(first, FLAGS_NAME) - g_str_has_suffix(second, FLAGS_NAME);
    if (order == 0)
        order = g_str_has_suffix(second, "/build/" COMMANDS_NAME) -
                g_str_has_suffix(first, "/build/" COMMANDS_NAME);
    return order != 0 ? order : strcmp(first, second);
}

static void add_discovered(const struct lookup *lookup, GPtrArray *paths)
{
    GPtrArray *found = g_hash_table_lookup(lookup->databases->discovered, lookup->root);
    if (!found) {
        found = discover_databases(lookup->root);
        g_hash_table_insert(lookup->databases->discovered, g_strdup(lookup->root), found);
    }
    lookup->unit->database_root = arena_string(lookup->unit->arena, lookup->root);
    FOR_EACH(const char *, path, found)
        g_ptr_array_add(paths, g_strdup(path));
}

static bool add_if_present(const struct lookup *lookup, const char *folder, const char *name,
                           GPtrArray *paths)
{
    bool is_present = disk_has(lookup->disk, folder, name);
    if (is_present)
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    return is_present;
}

/* Without version control the project's top is a guess, so the folders above it are tried too. */
static void consult_project(struct lookup *lookup)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    bool is_searched = !is_shared_folder(lookup->root);
    if (is_searched)
        add_discovered(lookup, paths);
    g_autofree char *folder = g_strdup(lookup->path);
    bool has_flags_file = false;
    for (char *slash; (slash = strrchr(folder, '/')) && slash != folder;) {
        *slash = '\0';
        has_flags_file = has_flags_file || add_if_present(lookup, folder, FLAGS_NAME, paths);
        if (!is_searched || strlen(folder) < strlen(lookup->root)) {
            add_if_present(lookup, folder, COMMANDS_NAME, paths);
            add_if_present(lookup, folder, "build/" COMMANDS_NAME, paths);
        }
        /* A submodule's .git is a file, and its flags come from the project around it. */
        if (disk_has(lookup->disk, folder, ".git/HEAD"))
            break;
    }
    g_ptr_array_sort_with_data(paths, nearest_first, (void *)lookup->path);
    FOR_EACH(const char *, path, paths)
        consult(lookup, path);
}

static void build_free(void *data)
{
    struct build *build = data;
    flags_free(build->flags);
    g_free(build->name);
    g_free(build->database);
    g_free(build->donor);
    g_free(build);
}

static char *build_name(const struct lookup *lookup, const char *database, guint entry)
{
    const char *below =
        is_inside(database, lookup->root) && lookup->root[1] ? database + strlen(lookup->root) + 1 : database;
    bool has_usual_name =
        g_str_has_suffix(below, "/" COMMANDS_NAME) || g_str_has_suffix(below, "/" FLAGS_NAME);
    g_autofree char *name = has_usual_name ? g_path_get_dirname(below) : g_strdup(below);
    return entry == 0 ? g_steal_pointer(&name) : g_strdup_printf("%s, entry %u", name, entry + 1);
}

static void add_build(struct lookup *lookup, const struct database *database, const char *file, guint entry)
{
    g_autoptr(Flags) flags = database_flags(database, file, entry);
    FOR_EACH(const char *, response_file, flags->response_files) {
        if (disk_has(lookup->disk, "/", response_file))
            disk_depend_on_file(lookup->disk, response_file);
    }
    FOR_EACH(const char *, sought, flags->sought_files)
        disk_has(lookup->disk, "/", sought);
    FOR_EACH(const struct build *, known, lookup->builds) {
        if (flags_equal(known->flags, flags))
            return;
    }
    struct build *build = g_new0(struct build, 1);
    build->name = build_name(lookup, database_path(database), entry);
    build->database = g_strdup(database_path(database));
    build->origin = database_has_commands(database) ? ORIGIN_OWN_ENTRY : ORIGIN_FLAGS_FILE;
    if (!g_str_equal(file, lookup->path)) {
        build->origin = ORIGIN_BORROWED_ENTRY;
        build->donor = g_strdup(file);
        flags->dialect = DIALECT_UNKNOWN;
    }
    build->flags = g_steal_pointer(&flags);
    g_ptr_array_add(lookup->builds, build);
}

static void add_own_builds(struct lookup *lookup, bool were_found)
{
    FOR_EACH(const struct database *, database, lookup->usable) {
        /* A compile_flags.txt is the fallback for what a nearer database does not list. */
        if (were_found && !database_has_commands(database) && lookup->builds->len > 0)
            continue;
        for (guint entry = 0; entry < database_entry_count(database, lookup->path); entry++)
            add_build(lookup, database, lookup->path, entry);
    }
}

static void borrow_build(struct lookup *lookup, bool were_found)
{
    const struct database *lender = NULL;
    const char *donor = NULL;
    int best = -1;
    FOR_EACH(const struct database *, database, lookup->usable) {
        int likeness = 0;
        const char *file = database_nearest_file(database, lookup->path, &likeness);
        if (!file || likeness <= best)
            continue;
        /* One that came with a vendor's code lists the files of another machine. */
        if (were_found && !is_inside(file, lookup->root) &&
            detour_to(database_path(database), lookup->path) > 1)
            continue;
        lender = database;
        donor = file;
        best = likeness;
    }
    if (lender)
        add_build(lookup, lender, donor, 0);
}

GPtrArray *databases_builds_of(struct databases *databases, struct projects *projects, const char *path,
                               const char *const *configured, struct unit *unit)
{
    g_autoptr(GPtrArray) usable = g_ptr_array_new();
    struct lookup lookup = {databases,
                            projects_disk(projects),
                            unit,
                            path,
                            project_root(projects, path),
                            usable,
                            g_ptr_array_new_with_free_func(build_free)};
    bool must_find = databases->named->len == 0 && !(configured && *configured);
    if (must_find)
        consult_project(&lookup);
    FOR_EACH(const char *, named, databases->named)
        consult(&lookup, named);
    for (; databases->named->len == 0 && configured && *configured; configured++)
        consult(&lookup, *configured);
    add_own_builds(&lookup, must_find);
    if (lookup.builds->len == 0)
        borrow_build(&lookup, must_find);
    return lookup.builds;
}
