#include "project/standard_includes.h"

#include "base/each.h"
#include "project/path_hints.h"
#include "project/questions.h"

/* Those that take long to parse. Without the others, more files have the same list. */
static const char *const large_headers[] = {
    "string",   "functional", "memory", "chrono",  "algorithm", "cmath", "math.h",     "ostream",
    "iostream", "sstream",    "future", "fstream", "random",    "regex", "filesystem", NULL};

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
    for (const char *const *name = large_headers; *name; name++) {
        if (g_hash_table_contains(outside, *name))
            g_ptr_array_add(names, (void *)*name);
    }
    return names;
}
