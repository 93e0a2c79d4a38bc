#include "lsp/checker.h"

#include "base/each.h"
#include "driver/accepted.h"
#include "driver/dependencies.h"
#include "driver/sift.h"

/* A new worker is the surest way to be rid of all that was learnt from the old files. */
void checker_forget_disk(struct checker *checker)
{
    if (checker->runner)
        runner_stop_workers(checker->runner);
}

static bool start_runner(struct checker *checker, GError **error)
{
    const struct runner_options options = {
        .loader = {.databases = checker->options->databases,
                   .verbose = checker->options->verbose,
                   .keep_warm = true},
        .workers = 1,
    };
    if (!checker->runner)
        checker->runner = runner_new(&options, error);
    return checker->runner != NULL;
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

static struct report *try_check(struct checker *checker, const char *path, GHashTable *overlays,
                                bool is_preview, GBytes **dependencies, GError **error)
{
    g_autoptr(Configs) configs = configs_new(&checker->options->overrides, overlays);
    const struct config *config = start_runner(checker, error) ? configs_find(configs, path, error) : NULL;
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
    job.analysis.first_configuration_only = is_preview;
    g_autoptr(Report) report = runner_trace(checker->runner, &job, dependencies);

    g_autoptr(Accepted) accepted = accepted_new(configs, overlays);
    bool is_sifted =
        sift_report(report, configs, path, overlays, error) && apply_baselines(report, accepted, path, error);
    if (dependencies)
        depend_on_baselines(dependencies, config, accepted);
    return is_sifted ? g_steal_pointer(&report) : NULL;
}

struct report *checker_check(struct checker *checker, const char *path, GHashTable *overlays, bool is_preview,
                             struct check_basis *basis)
{
    g_autoptr(GError) error = NULL;
    struct report *report =
        try_check(checker, path, overlays, is_preview, basis ? &basis->dependencies : NULL, &error);
    if (basis)
        basis->has_failed = !report;
    if (!report) {
        report = report_new();
        report_add_incomplete(report, path, 1, error->message, true);
    }
    return report;
}
