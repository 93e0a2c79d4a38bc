#include "front/safec/package.h"

#include "base/each.h"
#include "front/safec/parser.h"

#include <string.h>

/* Files are checked in the order of their paths, so the last package is the one worth keeping. */
struct safec_memory {
    struct package *last;
};

struct safec_memory *safec_memory_new(void)
{
    return g_new0(struct safec_memory, 1);
}

void safec_memory_free(struct safec_memory *memory)
{
    if (memory->last)
        arena_free(memory->last->arena);
    g_free(memory);
}

bool sc_is_safec_source(const struct source *source)
{
    return g_str_has_suffix(source->path, ".h") ? safec_is_header(source) : !safec_is_scala_script(source);
}

/* Fetched code, build output and nested packages are not part of the package. */
static bool is_own_folder(const struct package *package, const char *parent, const char *name,
                          const char *path)
{
    if (g_str_equal(parent, package->folder) && (g_str_equal(name, "deps") || g_str_equal(name, "build")))
        return false;
    g_autofree char *manifest = g_build_filename(path, "Package.toml", NULL);
    if (!g_file_test(manifest, G_FILE_TEST_EXISTS))
        return true;
    g_ptr_array_add(package->folders, (void *)arena_string(package->arena, path));
    return false;
}

static bool may_be_safec(const char *name)
{
    return has_safec_extension(name) || g_str_has_suffix(name, ".h");
}

/* `visited` keeps links from leading in a circle. */
static void list_folder(struct package *package, const char *folder, GHashTable *visited)
{
    char *real = arena_own(package->arena, real_path(folder), g_free);
    if (!g_hash_table_add(visited, real))
        return;
    g_ptr_array_add(package->folders, real);
    g_autoptr(GDir) entries = g_dir_open(real, 0, NULL);
    package->is_whole &= entries != NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(real, name, NULL);
        if (name[0] == '.')
            continue;
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (may_be_safec(name))
                g_ptr_array_add(package->files, arena_own(package->arena, real_path(path), g_free));
        } else if (is_own_folder(package, real, name, path)) {
            /* A link to a folder above the package would bring in everything beside it. */
            g_autofree char *target = real_path(path);
            if (!g_str_has_prefix(package->folder, target))
                list_folder(package, target, visited);
        }
    }
}

static bool lies_in_package(const struct package *package, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    if (g_str_equal(parent, path) || name[0] == '.' || !is_own_folder(package, parent, name, path))
        return false;
    return g_str_equal(parent, package->folder) || lies_in_package(package, parent);
}

/* Those of an earlier revision or of git's index, and those that an editor has not saved yet. */
static void list_files_not_on_disk(struct package *package, GHashTable *overlays)
{
    GHashTableIter paths;
    g_hash_table_iter_init(&paths, overlays);
    for (void *path; g_hash_table_iter_next(&paths, &path, NULL);) {
        if (may_be_safec(path) && g_str_has_prefix(path, package->folder) &&
            !g_file_test(path, G_FILE_TEST_EXISTS) && lies_in_package(package, path))
            g_ptr_array_add(package->files, (void *)arena_string(package->arena, path));
    }
}

static int compare_paths(gconstpointer first, gconstpointer second)
{
    const char *a = *(const char *const *)first;
    const char *b = *(const char *const *)second;
    int by_kind = g_str_has_suffix(a, ".h") - g_str_has_suffix(b, ".h");
    return by_kind ? by_kind : strcmp(a, b);
}

static void relate(struct package *package, enum relation relation, const char *name, const char *path)
{
    GPtrArray *paths = g_hash_table_lookup(package->related[relation], name);
    if (!paths) {
        paths = arena_list(package->arena);
        g_hash_table_insert(package->related[relation], (void *)name, paths);
    }
    if (paths->len == 0 || paths->pdata[paths->len - 1] != path)
        g_ptr_array_add(paths, (void *)path);
}

struct file_index {
    struct package *package;
    const char *path;
    GHashTable *own_records; /* words */
};

static void index_function(const struct file_index *index, const struct token *first,
                           const struct token *brace)
{
    const struct token *name = brace - 1;
    while (name->kind != ')')
        name--;
    for (int depth = 0; name > first && (depth += (name->kind == ')') - (name->kind == '(')) > 0;)
        name--;
    name--;
    bool is_static = false;
    for (const struct token *at = first; at < name; at++)
        is_static |= at->kind == TOKEN_STATIC && (at == first || at[-1].kind != '&');
    const struct token *owner = name - first >= 2 && name[-1].kind == TOKEN_SCOPE ? name - 2 : NULL;
    if (owner && owner->word && !g_hash_table_contains(index->own_records, owner->word))
        relate(index->package, EXTENDS, owner->word->text, index->path);
    else if (!owner && !is_static && name >= first && name->word)
        relate(index->package, DEFINES, name->word->text, index->path);
}

static void index_definitions(const struct file_index *index, const struct token *first,
                              const struct token *end)
{
    for (const struct token *at = first + 1; at < end; at++) {
        if (at->kind != '{')
            continue;
        const struct token *start = sc_definition_before(at, first);
        if (start) {
            index_function(index, start, at);
        } else if (at - first >= 2 && is_name_token(at - 1) && at[-2].kind >= TOKEN_STRUCT &&
                   at[-2].kind <= TOKEN_UNION) {
            g_hash_table_add(index->own_records, at[-1].word);
            relate(index->package, DEFINES, at[-1].word->text, index->path);
        }
    }
}

/* Every branch of an #if is indexed, and a directive must not be taken for part of a signature. */
static void blank_directives(struct token *at)
{
    for (bool in_directive = false; at->kind != TOKEN_END; at++) {
        in_directive = at->flags & TOKEN_STARTS_LINE ? at->kind == '#' : in_directive;
        at->kind = in_directive ? ';' : at->kind;
    }
}

static void index_file(struct package *package, struct lexicon *lexicon, const char *path,
                       GHashTable *overlays)
{
    g_autoptr(Source) source = source_read(path, overlays, NULL);
    package->is_whole &= source != NULL;
    if (!source || !sc_is_safec_source(source))
        return;
    g_autoptr(GArray) tokens = sc_lex(lexicon, source);
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    struct token *first = (struct token *)tokens->data;
    blank_directives(first);
    index_definitions(&(struct file_index){package, path, passed}, first, first + tokens->len);
    for (const struct token *at = first; at->kind != TOKEN_END; at++) {
        if (at->word && at->word->kind >= TOKEN_NAME && g_hash_table_add(passed, at->word))
            relate(package, MENTIONS, at->word->text, path);
    }
}

static struct package *index_package(const char *folder, GHashTable *overlays)
{
    struct arena *arena = arena_new();
    struct package *package = ARENA_NEW(arena, struct package);
    *package = (struct package){.arena = arena,
                                .folder = arena_string(arena, folder),
                                .files = arena_list(arena),
                                .folders = arena_list(arena),
                                .is_whole = true};
    for (int i = 0; i < RELATION_COUNT; i++)
        package->related[i] = arena_table(arena, g_str_hash, g_str_equal);
    g_autoptr(GHashTable) visited = g_hash_table_new(g_str_hash, g_str_equal);
    list_folder(package, folder, visited);
    if (overlays)
        list_files_not_on_disk(package, overlays);
    g_ptr_array_sort(package->files, compare_paths);
    struct lexicon *lexicon = sc_lexicon_new(arena);
    FOR_EACH(const char *, path, package->files)
        index_file(package, lexicon, path, overlays);
    return package;
}

const struct package *sc_find_package(struct safec_memory *memory, const char *folder, GHashTable *overlays)
{
    if (memory->last && g_str_equal(memory->last->folder, folder))
        return memory->last;
    if (memory->last)
        arena_free(memory->last->arena);
    memory->last = index_package(folder, overlays);
    return memory->last;
}

const GPtrArray *sc_related_files(const struct package *package, enum relation relation, const char *name)
{
    return g_hash_table_lookup(package->related[relation], name);
}
