#include "lsp/watch.h"

#include "driver/config.h"

GBytes *watched_dependencies(const char *path, GBytes *dependencies)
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

void watch_renew(struct watch *watch, struct survey *survey, GBytes *watched, struct timespec since)
{
    if (watch->content_print && g_bytes_equal(watched, watch->dependencies))
        return;
    char *status = survey_status_print(survey, watched);
    /* What changed during the check may have been read in either state, so it counts as changed, once. */
    bool is_doubtful =
        !survey_is_settled(survey, watched, since) && g_strcmp0(status, watch->status_print) != 0;
    char *content = is_doubtful ? NULL : survey_content_print(survey, watched);
    GBytes *refuted = g_steal_pointer(&watch->refuted);
    watch_clear(watch);
    *watch = (struct watch){g_bytes_ref(watched), status, content, refuted};
}

void watch_clear(struct watch *watch)
{
    g_clear_pointer(&watch->dependencies, g_bytes_unref);
    g_clear_pointer(&watch->refuted, g_bytes_unref);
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

bool watch_sees_other_answer(struct watch *watch, struct loader *indexer, const struct load_request *request)
{
    if (!watch->dependencies)
        return false;
    g_autoptr(GPtrArray) answers = dependencies_answers(watch->dependencies);
    g_autoptr(GBytes) refuted = g_steal_pointer(&watch->refuted);
    if (loader_answers_hold(indexer, request, answers))
        return false;
    watch->refuted = g_bytes_ref(watch->dependencies);
    return !refuted || !g_bytes_equal(refuted, watch->dependencies);
}
