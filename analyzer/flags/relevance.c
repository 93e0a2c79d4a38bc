#include "flags/relevance.h"

#include "base/each.h"
#include "flags/includers.h"
#include "flags/paths.h"
#include "lex/words.h"
#include "clang/telling.h"

#include <string.h>

enum { LONGEST_CHAIN = 3 };

struct inquiry {
    struct arena *arena;
    struct projects *projects;
    const char *root;
    GPtrArray *system_path;
    GPtrArray *search_path; /* the flags' folders, then the system's */
    GPtrArray *files;
    guint files_read;
    GHashTable *known_files;
    GHashTable *macros; /* name -> its definitions */
    GPtrArray *names;   /* those that the code uses, also through macros */
    GHashTable *known_names;
};

struct definition_link {
    const struct macro_outline *macro;
    const struct definition_link *next;
};

static void add_file(struct inquiry *inquiry, const char *folder, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    if (g_hash_table_contains(inquiry->known_files, path))
        return;
    g_hash_table_add(inquiry->known_files, path);
    g_ptr_array_add(inquiry->files, arena_own(inquiry->arena, g_steal_pointer(&path), g_free));
}

/* Like the others that give a bool, it returns whether it met something that matters. */
static bool add_name(struct inquiry *inquiry, const char *name)
{
    if (!g_hash_table_add(inquiry->known_names, (void *)name))
        return false;
    g_ptr_array_add(inquiry->names, (void *)name);
    return c_word_is_telling(name);
}

static bool add_code(struct inquiry *inquiry, const char *path)
{
    const GPtrArray *names = project_names(inquiry->projects, path);
    FOR_EACH(const char *, name, names) {
        if (add_name(inquiry, name))
            return true;
    }
    return false;
}

static void add_header(struct inquiry *inquiry, const char *includer, const char *name)
{
    struct disk *disk = projects_disk(inquiry->projects);
    g_autofree char *home = g_path_get_dirname(includer);
    if (disk_has(disk, home, name))
        add_file(inquiry, home, name);
    const char *folder = disk_search(disk, inquiry->search_path, name);
    if (folder) {
        add_file(inquiry, folder, name);
        return;
    }
    /* The parse might be given any of the project's headers of that name. */
    g_autofree char *base = g_path_get_basename(name);
    const GPtrArray *namesakes = project_files_named(inquiry->projects, inquiry->root, base);
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        if (g_str_has_suffix(namesakes->pdata[i], name))
            add_file(inquiry, "/", namesakes->pdata[i]);
    }
}

static void add_includers(struct inquiry *inquiry, const char *path)
{
    for (int link = 0; path && link <= LONGEST_CHAIN; link++) {
        add_file(inquiry, "/", path);
        if (link == LONGEST_CHAIN || is_main_file_path(path))
            break;
        g_auto(Includers) includers = includers_of(inquiry->projects, path);
        path = includers_next(&includers);
    }
}

static bool add_words(struct inquiry *inquiry, const char *text)
{
    struct span rest = text_from(&(struct source){.text = (char *)text, .length = (uint32_t)strlen(text)}, 0);
    for (struct span word; next_word(&rest, &word);) {
        if (word_is_name(word) && add_name(inquiry, arena_own(inquiry->arena, span_text(word), g_free)))
            return true;
    }
    return false;
}

static bool add_flags(struct inquiry *inquiry, const char *path, const struct flags *flags)
{
    bool matters = false;
    FOR_EACH(const char *, flag, flags->kept) {
        g_autofree char *named = flag_defined_header(flag);
        if (named || flag_forced_header(flag))
            add_header(inquiry, path, named ? named : flag_forced_header(flag));
        matters |= flag[1] == 'D' && strchr(flag, '=') && add_words(inquiry, strchr(flag, '='));
    }
    return matters;
}

static bool is_installed(const struct inquiry *inquiry, const char *path)
{
    FOR_EACH(const char *, folder, inquiry->system_path) {
        if (is_inside(path, folder))
            return true;
    }
    return false;
}

static void add_macros(struct inquiry *inquiry, const char *path)
{
    const GPtrArray *macros = project_macros(inquiry->projects, path);
    FOR_EACH(struct macro_outline *, macro, macros) {
        struct definition_link *link = ARENA_NEW(inquiry->arena, struct definition_link);
        *link = (struct definition_link){macro, g_hash_table_lookup(inquiry->macros, macro->name)};
        g_hash_table_insert(inquiry->macros, (void *)macro->name, link);
        if (macro->header)
            add_header(inquiry, path, macro->header);
    }
}

static bool read_files(struct inquiry *inquiry, bool with_code)
{
    while (inquiry->files_read < inquiry->files->len) {
        const char *path = inquiry->files->pdata[inquiry->files_read++];
        if (with_code && !is_installed(inquiry, path) && add_code(inquiry, path))
            return true;
        const GPtrArray *inclusions = project_inclusions(inquiry->projects, path);
        FOR_EACH(const struct inclusion *, inclusion, inclusions) {
            if (!inclusion->is_optional)
                add_header(inquiry, path, inclusion->name);
        }
        add_macros(inquiry, path);
    }
    return false;
}

static bool expand_names(struct inquiry *inquiry)
{
    FOR_EACH(const char *, name, inquiry->names) {
        const struct definition_link *link = g_hash_table_lookup(inquiry->macros, name);
        for (; link; link = link->next) {
            for (const char **word = link->macro->words; *word; word++) {
                if (add_name(inquiry, *word))
                    return true;
            }
        }
    }
    return false;
}

static bool inquire(struct inquiry *inquiry, const char *path, const struct flags *flags)
{
    add_file(inquiry, "/", path);
    if (add_code(inquiry, path) || add_flags(inquiry, path, flags) || read_files(inquiry, true))
        return true;
    add_includers(inquiry, path);
    return read_files(inquiry, false) || expand_names(inquiry);
}

bool file_may_matter(struct projects *projects, const char *path, const struct flags *flags)
{
    struct arena *arena = arena_new();
    struct inquiry inquiry = {
        .arena = arena,
        .projects = projects,
        .root = project_root(projects, path),
        .system_path = arena_own(arena, flags_system_path(flags), (GDestroyNotify)g_ptr_array_unref),
        .search_path = arena_own(arena, flags_search_path(flags, true), (GDestroyNotify)g_ptr_array_unref),
        .files = arena_list(arena),
        .known_files = arena_table(arena, g_str_hash, g_str_equal),
        .macros = arena_table(arena, g_str_hash, g_str_equal),
        .names = arena_list(arena),
        .known_names = arena_table(arena, g_str_hash, g_str_equal),
    };
    g_ptr_array_extend(inquiry.search_path, inquiry.system_path, NULL, NULL);
    bool matters = inquire(&inquiry, path, flags);
    arena_free(arena);
    return matters;
}
