#include "flags/includers.h"

#include "base/each.h"
#include "flags/paths.h"

#include <string.h>

enum { DIRECT_INCLUDERS = 2, LONGEST_CHAIN = 3 };

static int nearness(const char *header, const char *path)
{
    unsigned shared = shared_folders(header, path);
    unsigned detour = MIN(folder_count(path) - shared, 15);
    return (int)(shared * 64 + same_stem(header, path) * 32 + (15 - detour) * 2 + is_main_file_path(path));
}

static int nearest_first(const void *a, const void *b, void *header)
{
    return nearness(header, *(const char *const *)b) - nearness(header, *(const char *const *)a);
}

static bool names_header(struct projects *projects, const char *path, const char *header)
{
    const char *base = strrchr(header, '/') + 1;
    FOR_EACH(const struct inclusion *, inclusion, project_inclusions(projects, path)) {
        if (!g_str_has_suffix(inclusion->name, base))
            continue;
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *beside = g_canonicalize_filename(inclusion->name, folder);
        if (inclusion->is_quoted && disk_has(projects_disk(projects), "/", beside)) {
            if (g_str_equal(beside, header))
                return true;
            continue;
        }
        g_autofree char *tail = g_canonicalize_filename(inclusion->name, "/");
        if (g_str_has_suffix(header, tail))
            return true;
    }
    return false;
}

/* Reads no more files than it must, since each one becomes an input. */
static void add_includers(struct projects *projects, const char *header, guint wanted, GPtrArray *found)
{
    const GPtrArray *sources = project_sources(projects, project_root(projects, header));
    g_autoptr(GPtrArray) order = g_ptr_array_sized_new(sources->len);
    g_ptr_array_extend(order, (GPtrArray *)sources, NULL, NULL);
    g_ptr_array_sort_with_data(order, nearest_first, (void *)header);
    unsigned reach = 0;
    FOR_EACH(char *, path, order) {
        if (wanted == 0 || shared_folders(header, path) < reach)
            break;
        if (g_str_equal(path, header) || g_ptr_array_find(found, path, NULL) ||
            !names_header(projects, path, header))
            continue;
        g_ptr_array_add(found, path);
        reach = shared_folders(header, path);
        wanted--;
    }
}

GPtrArray *find_includers(struct projects *projects, const char *header)
{
    GPtrArray *found = g_ptr_array_new();
    add_includers(projects, header, DIRECT_INCLUDERS, found);
    guint link = 0;
    for (unsigned length = 1; length < LONGEST_CHAIN && link < found->len; length++) {
        const char *includer = found->pdata[link];
        if (is_main_file_path(includer))
            break;
        link = found->len;
        add_includers(projects, includer, 1, found);
    }
    return found;
}
