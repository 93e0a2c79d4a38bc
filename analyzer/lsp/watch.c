#include "lsp/watch.h"

#include "project/config.h"

static GBytes *with_configs(const char *path, GBytes *dependencies)
{
    g_autoptr(GPtrArray) configs = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = g_strdup(path);
    while (!g_str_equal(folder, "/")) {
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
        g_ptr_array_add(configs, g_build_filename(folder, CONFIG_NAME, NULL));
    }
    return dependencies_amend(dependencies, path, configs);
}

void watch_renew(struct watch *watch, const char *path, GBytes *dependencies, struct timespec since)
{
    g_autoptr(GBytes) watched = with_configs(path, dependencies);
    if (watch->content_print && g_bytes_equal(watched, watch->dependencies))
        return;
    g_autoptr(Survey) survey = survey_new();
    char *status = survey_status_print(survey, watched);
    /* What changed during the check may have been read in either state, so it counts as changed, once. */
    bool is_doubtful =
        !survey_is_settled(survey, watched, since) && g_strcmp0(status, watch->status_print) != 0;
    char *content = is_doubtful ? NULL : survey_content_print(survey, watched);
    watch_clear(watch);
    *watch = (struct watch){g_steal_pointer(&watched), status, content};
}

void watch_clear(struct watch *watch)
{
    g_clear_pointer(&watch->dependencies, g_bytes_unref);
    g_clear_pointer(&watch->status_print, g_free);
    g_clear_pointer(&watch->content_print, g_free);
}

static bool is_unchanged(struct watch *watch, struct survey *survey)
{
    g_autofree char *status = survey_status_print(survey, watch->dependencies);
    if (g_str_equal(status, watch->status_print))
        return true;
    g_free(watch->status_print);
    watch->status_print = g_steal_pointer(&status);
    g_autofree char *content = survey_content_print(survey, watch->dependencies);
    return g_str_equal(content, watch->content_print);
}

bool watch_sees_change(struct watch *watch, struct survey *survey)
{
    if (!watch->dependencies || (watch->content_print && is_unchanged(watch, survey)))
        return false;
    g_clear_pointer(&watch->dependencies, g_bytes_unref);
    g_clear_pointer(&watch->content_print, g_free);
    return true;
}

bool watch_includes(const struct watch *watch, const char *path)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(paths, (void *)path);
    return watch->dependencies && dependencies_include_any(watch->dependencies, paths);
}
