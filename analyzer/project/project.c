#include "project/project.h"

#include "base/each.h"
#include "project/path_hints.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    MOST_FILES = 500000,
    SOURCE_FOLDER_REACH = 2, /* how far above a file a mere include/ or src/ marks a project */
};

static const char *const version_control[] = {".git/HEAD", ".hg", ".svn", NULL};
static const char *const project_files[] = {".git",           "README",      "README.md", "README.txt",
                                            "LICENSE",        "LICENSE.md",  "LICENCE",   "COPYING",
                                            "CMakeLists.txt", "meson.build", "Makefile",  "configure.ac",
                                            "platformio.ini", "makefile",    NULL};
static const char *const source_folders[] = {"include", "inc", "src", NULL};

struct tree {
    GPtrArray *sources;
    GHashTable *by_name;
    unsigned file_count;
};

struct projects {
    struct arena *arena;
    struct disk *disk;
    const char *working_folder;
    GHashTable *trees; /* root -> tree */
    struct indexes *indexes;
    GHashTable *build_files;
    GHashTable *shared; /* folder -> whether it is */
    /* The last answer of project_root(). It holds for one load, since finding it notes what that depends on.
     */
    struct {
        const char *path, *root;
        unsigned load;
    } last;
};

struct projects *projects_new(struct disk *disk, struct indexes *indexes)
{
    struct arena *arena = arena_new();
    struct projects *projects = ARENA_NEW(arena, struct projects);
    *projects = (struct projects){
        .arena = arena,
        .disk = disk,
        .working_folder = arena_own(arena, real_path("."), g_free),
        .trees = arena_table(arena, g_str_hash, g_str_equal),
        .indexes = indexes,
        .shared = arena_table(arena, g_str_hash, g_str_equal),
        .build_files = arena_table(arena, g_str_hash, g_str_equal),
    };
    return projects;
}

void projects_free(struct projects *projects)
{
    arena_free(projects->arena);
}

struct disk *projects_disk(const struct projects *projects)
{
    return projects->disk;
}

struct indexes *projects_indexes(const struct projects *projects)
{
    return projects->indexes;
}

struct arena *projects_arena(const struct projects *projects)
{
    return projects->arena;
}

GHashTable *projects_build_files(const struct projects *projects)
{
    return projects->build_files;
}

static bool has_any(struct disk *disk, const char *folder, const char *const *names)
{
    for (; *names; names++) {
        if (disk_has(disk, folder, *names))
            return true;
    }
    return false;
}

bool is_shared_folder(const char *folder)
{
    static const char *const shared[] = {"/",     "/usr",     "/usr/local",   "/usr/src",           "/opt",
                                         "/home", "/usr/lib", "/usr/include", "/usr/local/include", NULL};
    GStatBuf status;
    return g_strv_contains(shared, folder) || g_str_equal(folder, g_get_home_dir()) ||
           (g_stat(folder, &status) == 0 && (status.st_mode & S_ISVTX));
}

/* `folder` must live as long as the projects. */
static bool is_known_as_shared(struct projects *projects, const char *folder)
{
    if (!g_hash_table_contains(projects->shared, folder))
        g_hash_table_insert(projects->shared, (void *)folder, GINT_TO_POINTER(is_shared_folder(folder)));
    return g_hash_table_lookup(projects->shared, folder) != NULL;
}

static const char *parent_of(struct projects *projects, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    return arena_string(projects->arena, parent);
}

/* The checkout. Without one, the highest folder that looks like a project, or that the user stands in. */
static const char *find_root(struct projects *projects, const char *path)
{
    const char *root = parent_of(projects, path);
    const char *folder = root;
    const char *below = root;
    for (unsigned height = 0; !is_known_as_shared(projects, folder); height++) {
        if (has_any(projects->disk, folder, version_control))
            return folder;
        if (g_str_equal(folder, projects->working_folder) || has_any(projects->disk, folder, project_files) ||
            (height <= SOURCE_FOLDER_REACH && has_any(projects->disk, folder, source_folders)))
            root = folder;
        below = folder;
        folder = parent_of(projects, folder);
    }
    /* An installed library has a folder of its own. */
    return g_str_has_suffix(folder, "/include") ? below : root;
}

const char *project_root(struct projects *projects, const char *path)
{
    unsigned load = disk_load_number(projects->disk);
    if (projects->last.load != load || g_strcmp0(projects->last.path, path) != 0) {
        projects->last.path = arena_string(projects->arena, path);
        projects->last.root = find_root(projects, path);
        projects->last.load = load;
    }
    return projects->last.root;
}

static void add_file(struct projects *projects, struct tree *tree, const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    GPtrArray *namesakes = g_hash_table_lookup(tree->by_name, name);
    if (!namesakes) {
        namesakes = arena_list(projects->arena);
        g_hash_table_insert(tree->by_name, (void *)name, namesakes);
    }
    g_ptr_array_add(namesakes, (void *)path);
    if (is_c_source_path(path))
        g_ptr_array_add(tree->sources, (void *)path);
    tree->file_count++;
}

/* Breadth first, so that a tree too large to index loses its deepest files. */
static void walk(struct projects *projects, struct tree *tree, const char *root)
{
    bool descends = !is_shared_folder(root);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_ptr_array_add(folders, (void *)root);
    FOR_EACH(const char *, folder, folders) {
        const GPtrArray *names = disk_list_unnoted(projects->disk, folder);
        FOR_EACH(const char *, name, names) {
            g_autofree char *path =
                g_strdup_printf("%s/%.*s", folder[1] ? folder : "", (int)strcspn(name, "/"), name);
            if (!g_str_has_suffix(name, "/"))
                add_file(projects, tree, arena_string(projects->arena, path));
            else if (descends && tree->file_count < MOST_FILES && !g_str_equal(name, "node_modules/"))
                g_ptr_array_add(folders, (void *)arena_string(projects->arena, path));
        }
    }
}

static const struct tree *tree_at(struct projects *projects, const char *root)
{
    struct tree *tree = g_hash_table_lookup(projects->trees, root);
    if (!tree) {
        tree = ARENA_NEW(projects->arena, struct tree);
        tree->sources = arena_list(projects->arena);
        tree->by_name = arena_table(projects->arena, g_str_hash, g_str_equal);
        g_hash_table_insert(projects->trees, (void *)arena_string(projects->arena, root), tree);
        walk(projects, tree, root);
    }
    return tree;
}

const GPtrArray *project_sources(struct projects *projects, const char *root)
{
    return tree_at(projects, root)->sources;
}

const GPtrArray *project_files_named(struct projects *projects, const char *root, const char *name)
{
    return g_hash_table_lookup(tree_at(projects, root)->by_name, name);
}
