#include "project/standard_includes.h"

#include "base/each.h"
#include "project/path_hints.h"
#include "project/questions.h"

enum { MOST_INCLUDERS = 12 };

/*
 * Those that take longest to parse, each with the headers that include it in turn. To precompile a new list
 * costs about two parses, so the table is short: more files then have the same list.
 */
static const char *const large_headers[][MOST_INCLUDERS] = {
    {"string", "ostream", "iostream", "sstream", "fstream", "stdexcept", "system_error", "random", "future",
     "regex"},
    {"functional"},
    {"chrono"},
    {"cmath", "math.h", "random"},
    {"ostream", "iostream", "sstream", "fstream"},
    {"future"},
    {"regex"},
};

static void add_once(GPtrArray *list, GHashTable *seen, const char *text)
{
    if (g_hash_table_contains(seen, text))
        return;
    g_ptr_array_add(list, g_strdup(text));
    g_hash_table_add(seen, list->pdata[list->len - 1]);
}

GPtrArray *standard_includes_of(struct projects *projects, const char *path, const struct flags *flags)
{
    struct index *index = project_index(projects, path);
    const char *root = project_root(projects, path);
    g_autoptr(GPtrArray) quoted_path = flags_search_path(flags, true);
    g_autoptr(GPtrArray) angled_path = flags_search_path(flags, false);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) outside = g_hash_table_new(g_str_hash, g_str_equal);
    add_once(files, seen, path);
    FOR_EACH(const char *, file, files) {
        struct outline rest = index_file(index, file)->outline;
        for (struct inclusion inclusion; outline_next_inclusion(&rest, &inclusion);) {
            if (inclusion.flags & ~(unsigned)INCLUSION_QUOTED)
                continue;
            bool is_quoted = inclusion.flags & INCLUSION_QUOTED;
            g_autofree char *found = disk_find_header(projects_disk(projects), is_quoted ? file : NULL,
                                                      is_quoted ? quoted_path : angled_path, inclusion.name);
            if (found && is_inside(found, root))
                add_once(files, seen, found);
            else
                g_hash_table_add(outside, (void *)inclusion.name);
        }
    }
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(large_headers); i++) {
        const char *const *name = large_headers[i];
        while (*name && !g_hash_table_contains(outside, *name))
            name++;
        if (*name)
            g_ptr_array_add(names, (void *)large_headers[i][0]);
    }
    return names;
}
