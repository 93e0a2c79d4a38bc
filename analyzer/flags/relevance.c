#include "flags/relevance.h"

#include "base/each.h"
#include "flags/directives.h"
#include "flags/includers.h"
#include "flags/paths.h"
#include "syntax/words.h"

#include <string.h>

enum { LONGEST_CHAIN = 3 };

struct inquiry {
    struct projects *projects;
    bool (*is_telling)(const char *name);
    const char *root;
    GPtrArray *search_path;
    GPtrArray *files;
    GHashTable *known_files;
    GHashTable *macros; /* name -> its definitions */
    GPtrArray *names;   /* those that the header uses, also through macros */
    GHashTable *known_names;
};

static void add_new(GHashTable *known, GPtrArray *list, char *text)
{
    if (g_hash_table_contains(known, text)) {
        g_free(text);
        return;
    }
    g_hash_table_add(known, text);
    g_ptr_array_add(list, text);
}

/* Names are judged as they come, since most headers that matter show it in their own words. */
static bool add_name(struct inquiry *inquiry, char *name)
{
    static const char *const jumps[] = {"switch", "case", "goto", NULL};
    bool matters = !g_hash_table_contains(inquiry->known_names, name) &&
                   (g_strv_contains(jumps, name) || inquiry->is_telling(name));
    add_new(inquiry->known_names, inquiry->names, name);
    return matters;
}

static void add_header(struct inquiry *inquiry, const char *includer, const char *name)
{
    struct disk *disk = projects_disk(inquiry->projects);
    g_autofree char *home = g_path_get_dirname(includer);
    if (disk_has(disk, home, name))
        add_new(inquiry->known_files, inquiry->files, g_canonicalize_filename(name, home));
    const char *folder = disk_search(disk, inquiry->search_path, name);
    if (folder) {
        add_new(inquiry->known_files, inquiry->files, g_canonicalize_filename(name, folder));
        return;
    }
    /* The parse might be given any of the project's headers of that name. */
    g_autofree char *base = g_path_get_basename(name);
    const GPtrArray *namesakes = project_files_named(inquiry->projects, inquiry->root, base);
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        if (g_str_has_suffix(namesakes->pdata[i], name))
            add_new(inquiry->known_files, inquiry->files, g_strdup(namesakes->pdata[i]));
    }
}

static void add_includers(struct inquiry *inquiry, const char *path)
{
    for (int link = 0; path && link <= LONGEST_CHAIN; link++) {
        add_new(inquiry->known_files, inquiry->files, g_strdup(path));
        if (link == LONGEST_CHAIN || is_main_file_path(path))
            break;
        g_auto(Includers) includers = includers_of(inquiry->projects, path);
        path = includers_next(&includers);
    }
}

static bool add_flags(struct inquiry *inquiry, const char *path, const struct flags *flags)
{
    bool matters = false;
    FOR_EACH(const char *, flag, flags->kept) {
        g_autofree char *named = flag_defined_header(flag);
        if (named || flag_forced_header(flag))
            add_header(inquiry, path, named ? named : flag_forced_header(flag));
        if (flag[1] != 'D')
            continue;
        g_autoptr(Source) definition = source_new("/", flag + 2, (uint32_t)strlen(flag + 2));
        struct span text = text_from(definition, 0);
        for (struct span word; next_word(&text, &word);)
            matters |= word_is_name(word) && add_name(inquiry, span_text(word));
    }
    return matters;
}

static void gather_macros(struct inquiry *inquiry)
{
    FOR_EACH(const char *, path, inquiry->files) {
        const GPtrArray *inclusions = project_inclusions(inquiry->projects, path);
        FOR_EACH(const struct inclusion *, inclusion, inclusions) {
            if (!inclusion->is_optional)
                add_header(inquiry, path, inclusion->name);
        }
        const GPtrArray *macros = project_macros(inquiry->projects, path);
        FOR_EACH(struct macro_outline *, macro, macros) {
            GSList *definitions = g_hash_table_lookup(inquiry->macros, macro->name);
            g_hash_table_steal(inquiry->macros, macro->name);
            g_hash_table_insert(inquiry->macros, (void *)macro->name, g_slist_prepend(definitions, macro));
            if (macro->header)
                add_header(inquiry, path, macro->header);
        }
    }
}

static bool macros_matter(struct inquiry *inquiry)
{
    FOR_EACH(const char *, name, inquiry->names) {
        for (const GSList *link = g_hash_table_lookup(inquiry->macros, name); link; link = link->next) {
            const struct macro_outline *macro = link->data;
            for (const char **word = macro->words; *word; word++) {
                if (add_name(inquiry, g_strdup(*word)))
                    return true;
            }
        }
    }
    return false;
}

static bool inquire(struct inquiry *inquiry, const struct source *header, const struct flags *flags)
{
    struct span text = text_from(header, 0);
    for (struct span word; next_code_word(&text, &word);) {
        if (word_is_name(word) && add_name(inquiry, span_text(word)))
            return true;
    }
    if (add_flags(inquiry, header->path, flags))
        return true;
    add_includers(inquiry, header->path);
    gather_macros(inquiry);
    return macros_matter(inquiry);
}

bool header_may_matter(struct projects *projects, const struct source *header, const struct flags *flags,
                       bool (*is_telling)(const char *name))
{
    g_autoptr(GPtrArray) system_path = flags_system_path(flags);
    g_autoptr(GPtrArray) search_path = flags_search_path(flags, true);
    g_ptr_array_extend(search_path, system_path, NULL, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known_files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) known_names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) macros =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_slist_free);
    struct inquiry inquiry = {projects,    is_telling, project_root(projects, header->path),
                              search_path, files,      known_files,
                              macros,      names,      known_names};
    return inquire(&inquiry, header, flags);
}
