#include "driver/sift.h"

#include "base/each.h"
#include "driver/merge.h"
#include "driver/suppress.h"
#include "project/git.h"
#include "project/paths.h"

guint dismiss_findings(struct report *report, GHashTable *dismissed)
{
    guint kept = 0;
    FOR_EACH(struct finding *, finding, report->findings) {
        struct incomplete explained = explained_incomplete(finding);
        if (!g_hash_table_contains(dismissed, finding))
            report->findings->pdata[kept++] = finding;
        else if (finding->explained_error)
            report_copy_incomplete(report, &explained);
    }
    guint count = report->findings->len - kept;
    g_ptr_array_set_size(report->findings, (gint)kept);
    return count;
}

bool report_is_whole(const struct report *report)
{
    FOR_EACH(const struct incomplete *, entry, report->incomplete) {
        if (entry->in_coroutine)
            return false;
    }
    return true;
}

struct choices {
    struct configs *configs;
    const struct config *own;
    GError *error; /* the first */
};

static const struct config *config_for(struct choices *choices, const char *file)
{
    const struct config *config =
        configs_find(choices->configs, file, choices->error ? NULL : &choices->error);
    return config && config->path ? config : choices->own;
}

static bool is_excluded(struct choices *choices, const char *file)
{
    return config_excludes(config_for(choices, file), file);
}

static char *repository_of(const char *file)
{
    g_autofree char *folder = g_path_get_dirname(file);
    return repository_root(folder);
}

static bool is_ignored(const char *repository, const char *file)
{
    g_autofree char *answer =
        repository ? git_line(repository, GIT_ARGUMENTS("check-ignore", "--quiet", "--", file), NULL) : NULL;
    return answer != NULL;
}

/* A file that is excluded, generated or beyond the finding's own repository is someone else's to edit. */
static bool edits_foreign_file(struct choices *choices, const struct finding *finding, const struct fix *fix)
{
    const char *judged = finding->location.file;
    for (guint i = 0; i < fix->edits->len; i++) {
        const char *file = g_array_index(fix->edits, struct edit, i).file;
        if (g_str_equal(file, finding->location.file) || g_str_equal(file, judged))
            continue;
        judged = file;
        g_autofree char *own = repository_of(finding->location.file);
        g_autofree char *other = repository_of(file);
        if (is_excluded(choices, file) || g_strcmp0(own, other) != 0 ||
            (is_ignored(own, file) && !is_ignored(own, finding->location.file)))
            return true;
    }
    return false;
}

static void choose_fixes(struct finding *finding, struct choices *choices)
{
    for (guint i = finding->fixes->len; i-- > 0;) {
        if (edits_foreign_file(choices, finding, finding->fixes->pdata[i]))
            g_ptr_array_remove_index(finding->fixes, i);
    }
}

static void choose_findings(struct report *report, struct choices *choices)
{
    g_autoptr(GHashTable) dismissed = g_hash_table_new(NULL, NULL);
    FOR_EACH(struct finding *, finding, report->findings) {
        const struct config *config = config_for(choices, finding->location.file);
        const struct rule *rule = rule_find(finding->rule);
        bool excluded = config_excludes(config, finding->location.file);
        if (excluded)
            finding->explained_error = NULL;
        if (excluded || (rule && !config_enables(config, rule)))
            g_hash_table_add(dismissed, finding);
        finding->severity = config_severity(config, rule, finding->severity);
        choose_fixes(finding, choices);
    }
    dismiss_findings(report, dismissed);
}

/* Trouble in an excluded header's own coroutines is its own. Other trouble there may spoil its includer's. */
static bool may_harm_includer(const struct report *report, const struct incomplete *entry)
{
    FOR_EACH(const struct coroutine_entry *, coroutine, report->coroutines) {
        if (coroutine->line <= entry->line && g_str_equal(coroutine->file, entry->file))
            return false;
    }
    return entry->in_coroutine;
}

static void drop_excluded_entries(struct report *report, struct choices *choices)
{
    for (guint i = report->incomplete->len; i-- > 0;) {
        const struct incomplete *entry = report->incomplete->pdata[i];
        if (is_excluded(choices, entry->file) && !may_harm_includer(report, entry))
            g_ptr_array_remove_index(report->incomplete, i);
    }
    for (guint i = report->coroutines->len; i-- > 0;) {
        const struct coroutine_entry *entry = report->coroutines->pdata[i];
        if (is_excluded(choices, entry->file))
            g_ptr_array_remove_index(report->coroutines, i);
    }
}

bool apply_choices(struct report *report, struct configs *configs, const char *path, GError **error)
{
    struct choices choices = {configs, configs_find(configs, path, error), NULL};
    if (!choices.own)
        return false;
    choose_findings(report, &choices);
    drop_excluded_entries(report, &choices);
    if (!choices.error)
        return true;
    g_propagate_error(error, choices.error);
    return false;
}

bool sift_report(struct report *report, struct configs *configs, const char *path, GHashTable *overlays,
                 GError **error)
{
    if (!apply_choices(report, configs, path, error))
        return false;
    g_autoptr(GPtrArray) judged = g_ptr_array_new();
    if (report_is_whole(report))
        g_ptr_array_add(judged, (void *)path);
    apply_suppressions(report, configs, judged, overlays);
    report_sort(report);
    return true;
}
