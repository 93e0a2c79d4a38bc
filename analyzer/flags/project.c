#include "flags/project.h"

#include "base/each.h"
#include "flags/directives.h"
#include "flags/paths.h"
#include "syntax/words.h"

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
    GPtrArray *folders;
    GPtrArray *sources;
    GHashTable *by_name;
    unsigned file_count;
};

struct projects {
    struct arena *arena;
    struct disk *disk;
    const char *working_folder;
    GHashTable *trees;      /* root -> tree */
    GHashTable *inclusions; /* path -> list */
    GHashTable *macros;     /* path -> list */
};

struct projects *projects_new(struct disk *disk)
{
    struct arena *arena = arena_new();
    struct projects *projects = ARENA_NEW(arena, struct projects);
    *projects = (struct projects){
        .arena = arena,
        .disk = disk,
        .working_folder = arena_own(arena, real_path("."), g_free),
        .trees = arena_table(arena, g_str_hash, g_str_equal),
        .macros = arena_table(arena, g_str_hash, g_str_equal),
        .inclusions = arena_table(arena, g_str_hash, g_str_equal),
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

static bool has_any(struct disk *disk, const char *folder, const char *const *names)
{
    for (; *names; names++) {
        if (disk_has(disk, folder, *names))
            return true;
    }
    return false;
}

/* A home, /tmp or /usr/include holds many projects, whose headers must not mix. */
static bool is_shared_folder(const char *folder)
{
    static const char *const shared[] = {"/",     "/usr",     "/usr/local",   "/usr/src",           "/opt",
                                         "/home", "/usr/lib", "/usr/include", "/usr/local/include", NULL};
    GStatBuf status;
    return g_strv_contains(shared, folder) || g_str_equal(folder, g_get_home_dir()) ||
           (g_stat(folder, &status) == 0 && (status.st_mode & S_ISVTX));
}

static const char *parent_of(struct projects *projects, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    return arena_string(projects->arena, parent);
}

/* The checkout. Without one, the highest folder that looks like a project, or that the user stands in. */
const char *project_root(struct projects *projects, const char *path)
{
    const char *root = parent_of(projects, path);
    const char *folder = root;
    const char *below = root;
    for (unsigned height = 0; !is_shared_folder(folder); height++) {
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

static void add_file(struct projects *projects, struct tree *tree, const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    GPtrArray *namesakes = g_hash_table_lookup(tree->by_name, name);
    if (!namesakes) {
        namesakes = arena_list(projects->arena);
        g_hash_table_insert(tree->by_name, (void *)name, namesakes);
    }
    g_ptr_array_add(namesakes, (void *)path);
    if (is_main_file_path(path) || is_header_path(path))
        g_ptr_array_add(tree->sources, (void *)path);
    tree->file_count++;
}

/* Breadth first, so that a tree too large to index loses its deepest files. */
static void walk(struct projects *projects, struct tree *tree, bool descends)
{
    for (guint i = 0; i < tree->folders->len; i++) {
        const char *folder = tree->folders->pdata[i];
        const GPtrArray *names = disk_list(projects->disk, folder);
        FOR_EACH(const char *, name, names) {
            g_autofree char *path = g_canonicalize_filename(name, folder);
            if (!g_str_has_suffix(name, "/"))
                add_file(projects, tree, arena_string(projects->arena, path));
            else if (descends && tree->file_count < MOST_FILES && !g_str_equal(name, "node_modules/"))
                g_ptr_array_add(tree->folders, (void *)arena_string(projects->arena, path));
        }
    }
}

static const struct tree *tree_at(struct projects *projects, const char *root)
{
    struct tree *tree = g_hash_table_lookup(projects->trees, root);
    if (!tree) {
        tree = ARENA_NEW(projects->arena, struct tree);
        tree->folders = arena_list(projects->arena);
        tree->sources = arena_list(projects->arena);
        tree->by_name = arena_table(projects->arena, g_str_hash, g_str_equal);
        g_ptr_array_add(tree->folders, (void *)arena_string(projects->arena, root));
        g_hash_table_insert(projects->trees, tree->folders->pdata[0], tree);
        walk(projects, tree, !is_shared_folder(root));
    }
    disk_depend_on_listings(projects->disk, tree->folders);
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

static bool is_guard(const struct directive *directive, struct span rest)
{
    struct directive next;
    if (!next_directive(&rest, &next) || !word_is(next.name, "define"))
        return false;
    struct span condition = directive->rest;
    for (struct span word; next_word(&condition, &word);) {
        if (words_match(word, peek_word(next.rest)))
            return true;
    }
    return false;
}

static struct inclusion *read_inclusion(struct projects *projects, const struct directive *directive,
                                        const struct directive *previous)
{
    struct inclusion inclusion = {0};
    struct span word = peek_word(directive->rest);
    inclusion.is_optional = word_is(previous->name, "ifdef") && words_match(word, peek_word(previous->rest));
    g_autofree char *name =
        inclusion.is_optional ? span_text(word) : header_name_in(directive->rest, &inclusion.is_quoted);
    if (!name)
        return NULL;
    inclusion.name = arena_string(projects->arena, name);
    return memcpy(ARENA_NEW(projects->arena, struct inclusion), &inclusion, sizeof inclusion);
}

static void scan_inclusions(struct projects *projects, const struct source *source, GPtrArray *inclusions)
{
    int depth = 0;
    struct span text = text_from(source, 0);
    bool is_first = true;
    for (struct directive line, previous = {0}; next_directive(&text, &line); previous = line) {
        struct inclusion *inclusion =
            word_is(line.name, "include") ? read_inclusion(projects, &line, &previous) : NULL;
        if (inclusion) {
            inclusion->is_conditional = depth > 0;
            g_ptr_array_add(inclusions, inclusion);
        } else if (directive_opens_block(&line)) {
            depth += !(is_first && is_guard(&line, text));
            is_first = false;
        } else if (word_is(line.name, "endif")) {
            depth = MAX(depth - 1, 0);
        }
    }
}

static const char *keep_word(struct projects *projects, struct span word)
{
    g_autofree char *text = span_text(word);
    return arena_string(projects->arena, text);
}

static struct macro_outline *read_macro(struct projects *projects, struct span name, struct span rest)
{
    struct macro_outline *macro = ARENA_NEW(projects->arena, struct macro_outline);
    macro->name = keep_word(projects, name);
    bool is_quoted = false;
    g_autofree char *header = header_name_in(rest, &is_quoted);
    macro->header = header && is_header_path(header) ? arena_string(projects->arena, header) : NULL;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (struct span word; next_word(&rest, &word);) {
        if (word_is_name(word))
            g_ptr_array_add(words, (void *)keep_word(projects, word));
    }
    macro->words = ARENA_ARRAY(projects->arena, const char *, words->len + 1);
    FOR_EACH(const char *, word, words)
        macro->words[word_at] = word;
    return macro;
}

static void scan_macros(struct projects *projects, const struct source *source, GPtrArray *macros)
{
    struct span text = text_from(source, 0);
    for (struct directive line; next_directive(&text, &line);) {
        struct span name;
        if (word_is(line.name, "define") && next_word(&line.rest, &name))
            g_ptr_array_add(macros, read_macro(projects, name, line.rest));
    }
}

typedef void scanner(struct projects *projects, const struct source *source, GPtrArray *list);

static const GPtrArray *scan_once(struct projects *projects, GHashTable *lists, scanner *scan,
                                  const char *path)
{
    disk_depend_on_file(projects->disk, path);
    GPtrArray *list = g_hash_table_lookup(lists, path);
    if (list)
        return list;
    list = arena_list(projects->arena);
    g_hash_table_insert(lists, (void *)arena_string(projects->arena, path), list);
    g_autoptr(Source) source = disk_read(projects->disk, path, NULL);
    if (source)
        scan(projects, source, list);
    return list;
}

const GPtrArray *project_inclusions(struct projects *projects, const char *path)
{
    return scan_once(projects, projects->inclusions, scan_inclusions, path);
}

const GPtrArray *project_macros(struct projects *projects, const char *path)
{
    return scan_once(projects, projects->macros, scan_macros, path);
}
