#include "project/pattern.h"

#include <fnmatch.h>
#include <glib.h>
#include <string.h>

/* Matches part by part. A pattern that runs out early has matched a folder. */
static bool parts_match(char **pattern, char **path)
{
    if (!*pattern)
        return true;
    if (!*path)
        return false;
    if (**pattern == '\0' || g_str_equal(*pattern, "."))
        return parts_match(pattern + 1, path);
    if (!g_str_equal(*pattern, "**"))
        return fnmatch(*pattern, *path, 0) == 0 && parts_match(pattern + 1, path + 1);
    while (pattern[1] && g_str_equal(pattern[1], "**"))
        pattern++;
    return parts_match(pattern + 1, path) || parts_match(pattern, path + 1);
}

bool pattern_matches(const char *pattern, const char *path)
{
    const char *slash = strchr(pattern, '/');
    bool is_anchored = slash && slash[1] != '\0';
    g_autofree char *whole = g_strconcat(is_anchored ? "" : "**/", pattern, NULL);
    g_auto(GStrv) pattern_parts = g_strsplit(whole, "/", -1);
    g_auto(GStrv) path_parts = g_strsplit(path, "/", -1);
    return parts_match(pattern_parts, path_parts);
}
