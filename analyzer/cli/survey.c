#include "cli/survey.h"

#include "base/arena.h"
#include "base/each.h"
#include "driver/merge.h"
#include "driver/sift.h"
#include "driver/suppress.h"

struct collector {
    struct survey *survey;
    struct configs *configs;
    const struct survey_request *request;
    struct merger *merger;
    GHashTable *checked;
    GError *error; /* the first */
};

/* A header that is checked itself answers for its coroutines: one includer's flags may not suit them. */
static void leave_to_own_checks(struct report *part, GHashTable *checked)
{
    for (guint i = part->incomplete->len; i-- > 0;) {
        const struct incomplete *entry = part->incomplete->pdata[i];
        if (entry->is_included && entry->name && g_hash_table_contains(checked, entry->file))
            g_ptr_array_remove_index(part->incomplete, i);
    }
}

static void collect(size_t index, struct report *report, void *data)
{
    g_autoptr(Report) part = report;
    struct collector *collector = data;
    char *path = collector->request->files->pdata[index];
    leave_to_own_checks(part, collector->checked);
    if (collector->error || !apply_choices(part, collector->configs, path, &collector->error))
        return;
    if (report_is_whole(part))
        g_ptr_array_add(collector->survey->whole, path);
    merger_add(collector->merger, part);
}

static GArray *jobs_for(struct invocation *invocation, const struct survey_request *request, GError **error)
{
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(struct job));
    bool has_overlays = request->overlays && g_hash_table_size(request->overlays) > 0;
    FOR_EACH(const char *, path, request->files) {
        const struct config *config = configs_find(invocation->configs, path, error);
        if (!config)
            return NULL;
        struct job job = {
            .load = {.path = path,
                     .flags = (const char *const *)config->flags,
                     .databases = (const char *const *)config->databases,
                     .overlays = has_overlays ? request->overlays : NULL,
                     .strict = invocation->options->strict},
            .analysis = config->analysis,
        };
        job.analysis.with_fixes = wants_fixes(invocation->options);
        g_array_append_val(jobs, job);
    }
    return g_steal_pointer(&jobs);
}

bool survey_files(struct survey *survey, struct invocation *invocation, const struct survey_request *request,
                  GError **error)
{
    g_autoptr(GArray) jobs = jobs_for(invocation, request, error);
    if (!jobs)
        return false;
    g_autoptr(Merger) merger = merger_new();
    merger_add(merger, invocation->unread);
    survey->whole = g_ptr_array_new();
    g_autoptr(GHashTable) checked = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(char *, path, request->files)
        g_hash_table_add(checked, path);
    struct collector collector = {survey, invocation->configs, request, merger, checked, NULL};
    runner_run(invocation->runner, (const struct job *)(void *)jobs->data, jobs->len, collect, &collector);
    if (collector.error) {
        g_propagate_error(error, collector.error);
        return false;
    }
    survey->report = merger_finish(merger);
    survey->suppressed =
        apply_suppressions(survey->report, invocation->configs, survey->whole, request->overlays);
    report_sort(survey->report);
    return true;
}

void survey_clear(struct survey *survey)
{
    g_clear_pointer(&survey->report, report_free);
    g_clear_pointer(&survey->whole, g_ptr_array_unref);
}
