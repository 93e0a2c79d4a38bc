#include "lsp/workspace.h"

#include "base/each.h"
#include "base/system.h"
#include "output/json_values.h"
#include "project/accepted.h"
#include "project/sift.h"

enum { LOOK_MICROSECONDS = G_USEC_PER_SEC };

struct workspace workspace_new(const struct lsp_options *options)
{
    return (struct workspace){.options = options,
                              .documents = g_ptr_array_new_with_free_func((GDestroyNotify)document_free)};
}

void workspace_clear(struct workspace *workspace)
{
    g_ptr_array_unref(workspace->documents);
    g_clear_pointer(&workspace->runner, runner_free);
}

struct document *workspace_find_uri(const struct workspace *workspace, const char *uri)
{
    g_autofree char *wanted = g_uri_unescape_string(uri, NULL);
    FOR_EACH(struct document *, document, workspace->documents) {
        g_autofree char *own = g_uri_unescape_string(document->uri, NULL);
        if (g_strcmp0(uri, document->uri) == 0 || (wanted && g_strcmp0(wanted, own) == 0))
            return document;
    }
    return NULL;
}

struct document *workspace_find_path(const struct workspace *workspace, const char *path)
{
    FOR_EACH(struct document *, document, workspace->documents) {
        if (g_str_equal(document->source->path, path))
            return document;
    }
    return NULL;
}

GHashTable *workspace_overlays(const struct workspace *workspace, const struct document *foremost)
{
    GHashTable *overlays = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(const struct document *, document, workspace->documents)
        g_hash_table_insert(overlays, document->source->path, document->source->text);
    /* A file may be open twice, through a link. */
    g_hash_table_insert(overlays, foremost->source->path, foremost->source->text);
    return overlays;
}

static bool start_runner(struct workspace *workspace, GError **error)
{
    const struct runner_options options = {
        .loader = {.databases = workspace->options->databases,
                   .verbose = workspace->options->verbose,
                   .keep_warm = true},
        .workers = 1,
    };
    if (!workspace->runner)
        workspace->runner = runner_new(&options, error);
    return workspace->runner != NULL;
}

static bool apply_baselines(struct report *report, struct accepted *accepted, const char *path,
                            GError **error)
{
    g_autoptr(Texts) texts = texts_new(accepted->overlays);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    if (!accepted_follow(accepted, path, error) || !accepted_match(accepted, report, texts, listed, error))
        return false;
    dismiss_findings(report, listed);
    accepted_excuse_unread(accepted, report);
    for (guint i = report->incomplete->len; i-- > 0;) {
        const struct incomplete *entry = report->incomplete->pdata[i];
        if (entry->is_old)
            g_ptr_array_remove_index(report->incomplete, i);
    }
    return true;
}

/* The config's own counts even if it could not be read, so that its repair is seen. */
static void depend_on_baselines(GBytes **dependencies, const struct config *config,
                                const struct accepted *accepted)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    if (config->baseline)
        g_ptr_array_add(paths, config->baseline);
    FOR_EACH(const struct followed_baseline *, baseline, accepted->baselines)
        g_ptr_array_add(paths, baseline->path);
    g_autoptr(GBytes) others = *dependencies;
    *dependencies = dependencies_amend(others, "", paths);
}

static struct report *try_check(struct workspace *workspace, const char *path, GHashTable *overlays,
                                GBytes **dependencies, GError **error)
{
    g_autoptr(Configs) configs = configs_new(&workspace->options->overrides, overlays);
    const struct config *config = start_runner(workspace, error) ? configs_find(configs, path, error) : NULL;
    if (!config)
        return NULL;
    if (config_excludes(config, path))
        return report_new();
    struct job job = {{.path = path,
                       .flags = (const char *const *)config->flags,
                       .overlays = overlays,
                       .databases = (const char *const *)config->databases},
                      config->analysis};
    job.analysis.with_fixes = job.analysis.with_suspensions = true;
    g_autoptr(Report) report = runner_trace(workspace->runner, &job, dependencies);

    g_autoptr(Accepted) accepted = accepted_new(configs, overlays);
    bool is_sifted =
        sift_report(report, configs, path, overlays, error) && apply_baselines(report, accepted, path, error);
    if (dependencies)
        depend_on_baselines(dependencies, config, accepted);
    return is_sifted ? g_steal_pointer(&report) : NULL;
}

struct report *workspace_check(struct workspace *workspace, const char *path, GHashTable *overlays,
                               GBytes **dependencies)
{
    g_autoptr(GError) error = NULL;
    struct report *report = try_check(workspace, path, overlays, dependencies, &error);
    if (!report) {
        report = report_new();
        report_add_incomplete(report, path, 1, error->message, true);
    }
    return report;
}

static void schedule(struct document *document, gint64 due)
{
    if (document->is_code)
        document->due = MAX(document->due, due);
}

/* A new worker is the surest way to be rid of all that was learnt from the old files. */
static void forget_headers(struct workspace *workspace)
{
    if (workspace->runner)
        runner_stop_workers(workspace->runner);
}

void workspace_refresh(struct workspace *workspace, struct document *document)
{
    struct timespec start = system_file_clock();
    g_autoptr(GHashTable) overlays = workspace_overlays(workspace, document);
    g_autoptr(GBytes) dependencies = NULL;
    g_hash_table_remove_all(document->fix_edits);
    g_clear_pointer(&document->report, report_free);
    document->report = workspace_check(workspace, document->source->path, overlays, &dependencies);
    document->due = 0;
    watch_renew(&document->watch, document->source->path, dependencies, start);
}

void workspace_schedule_readers(struct workspace *workspace, const struct document *edited, gint64 due)
{
    FOR_EACH(struct document *, document, workspace->documents) {
        if (document != edited && watch_includes(&document->watch, edited->source->path))
            schedule(document, due);
    }
}

void workspace_reload(struct workspace *workspace)
{
    g_clear_pointer(&workspace->runner, runner_free);
    FOR_EACH(struct document *, document, workspace->documents)
        schedule(document, g_get_monotonic_time());
}

void workspace_look_at_disk(struct workspace *workspace)
{
    gint64 now = g_get_monotonic_time();
    workspace->next_look = now + LOOK_MICROSECONDS;
    if (!workspace->runner && start_runner(workspace, NULL))
        workspace_reload(workspace);
    g_autoptr(Survey) survey = survey_new();
    FOR_EACH(struct document *, document, workspace->documents) {
        if (watch_sees_change(&document->watch, survey)) {
            forget_headers(workspace);
            schedule(document, now);
        }
    }
}

static const struct document *owner_of(const struct workspace *workspace, const struct document *document,
                                       const char *path)
{
    return g_str_equal(document->source->path, path) ? document : workspace_find_path(workspace, path);
}

struct view workspace_view(const struct workspace *workspace, const struct document *document,
                           struct texts *texts, const char *path)
{
    const struct document *owner = owner_of(workspace, document, path);
    return owner ? document_view(owner) : (struct view){texts_get(texts, path), false};
}

json_t *workspace_uri(const struct workspace *workspace, const struct document *document, const char *path)
{
    const struct document *owner = owner_of(workspace, document, path);
    g_autofree char *uri = owner ? g_strdup(owner->uri) : document_uri_of(document, path);
    return text_value(uri ? uri : path);
}
