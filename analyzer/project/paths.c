#include "project/paths.h"

#include <glib.h>
#include <string.h>

const char *path_below(const char *folder, const char *path)
{
    if (!g_str_has_prefix(path, folder))
        return NULL;
    const char *rest = path + strlen(folder);
    if (*rest == '\0' || g_str_has_suffix(folder, "/"))
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

const char *path_shorten(const char *folder, const char *path)
{
    const char *below = path_below(folder, path);
    if (!below)
        return path;
    return *below ? below : ".";
}

char *path_relative(const char *folder, const char *path)
{
    const char *below = path_below(folder, path);
    if (below || !g_path_is_absolute(path))
        return g_strdup(below ? below : path);
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *rest = path_relative(parent, path);
    return g_strconcat("../", rest, NULL);
}

char *repository_root(const char *folder)
{
    g_autofree char *marker = g_build_filename(folder, ".git", NULL);
    if (g_file_test(marker, G_FILE_TEST_EXISTS))
        return g_strdup(folder);
    g_autofree char *parent = g_path_get_dirname(folder);
    return g_str_equal(parent, folder) ? NULL : repository_root(parent);
}
