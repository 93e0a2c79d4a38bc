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
    guint64 status = survey_status_print(survey, watched);
    /* What changed during the check may have been read in either state, so it counts as changed, once. */
    char *content = survey_content_print(survey, watched);
    if (!survey_is_settled(survey, watched, since) && status != watch->status_print)
        g_clear_pointer(&content, g_free);
    GBytes *refuted = g_steal_pointer(&watch->refuted);
    watch_clear(watch);
    *watch = (struct watch){g_bytes_ref(watched), status, content, refuted};
}

void watch_clear(struct watch *watch)
{
    g_clear_pointer(&watch->dependencies, g_bytes_unref);
    g_clear_pointer(&watch->refuted, g_bytes_unref);
    watch->status_print = 0;
    g_clear_pointer(&watch->content_print, g_free);
}

static bool is_unchanged(struct watch *watch, struct survey *survey)
{
    guint64 status = survey_status_print(survey, watch->dependencies);
    if (status == watch->status_print)
        return true;
    watch->status_print = status;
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
