#include "flags/includers.h"

#include "base/each.h"
#include "flags/paths.h"

#include <string.h>

enum { MOST_CANDIDATES = 2000 };

static int nearness(const char *header, const char *path)
{
    unsigned shared = shared_folders(header, path);
    unsigned detour = MIN(folder_count(path) - shared, 15);
    return (int)(shared * 64 + same_stem(header, path) * 32 + (15 - detour) * 2 + is_main_file_path(path));
}

struct candidate {
    const char *path;
    int nearness;
};

static int nearest_first(const void *a, const void *b)
{
    return ((const struct candidate *)b)->nearness - ((const struct candidate *)a)->nearness;
}

static bool names_header(struct projects *projects, const char *path, const char *header)
{
    const char *base = strrchr(header, '/') + 1;
    const GPtrArray *inclusions = project_inclusions(projects, path);
    FOR_EACH(const struct inclusion *, inclusion, inclusions) {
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
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    const GPtrArray *sources = project_sources(projects, project_root(projects, header));
    FOR_EACH(const char *, path, sources) {
        struct candidate candidate = {path, nearness(header, path)};
        g_array_append_val(all, candidate);
    }
    g_array_sort(all, nearest_first);
    GPtrArray *candidates = g_ptr_array_new();
    for (guint i = 0; i < MIN(all->len, MOST_CANDIDATES); i++)
        g_ptr_array_add(candidates, (void *)g_array_index(all, struct candidate, i).path);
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
