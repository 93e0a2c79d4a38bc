#include "flags/includers.h"

#include "base/each.h"
#include "flags/paths.h"

#include <string.h>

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

struct includers includers_of(struct projects *projects, const char *header)
{
    GPtrArray *candidates = g_ptr_array_new();
    FOR_EACH(char *, path, project_sources(projects, project_root(projects, header)))
        g_ptr_array_add(candidates, path);
    g_ptr_array_sort_with_data(candidates, nearest_first, (void *)header);
    return (struct includers){projects, header, candidates, 0};
}

const char *includers_next(struct includers *includers)
{
    while (includers->next < includers->candidates->len) {
        const char *path = includers->candidates->pdata[includers->next++];
        if (!g_str_equal(path, includers->header) &&
            names_header(includers->projects, path, includers->header))
            return path;
    }
    return NULL;
}

void includers_clear(struct includers *includers)
{
    g_ptr_array_unref(includers->candidates);
}
