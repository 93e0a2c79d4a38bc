#include "driver/suppress.h"

#include "base/arena.h"
#include "base/each.h"
#include "driver/sift.h"
#include "rules/suppression_comments.h"
#include "rules/unused_suppression.h"

/* What the report says about one file. */
struct file {
    const char *path;
    GPtrArray *findings;
    GPtrArray *coroutines;
    bool is_judged;
};

struct pass {
    struct report *report;
    struct configs *configs;
    GHashTable *overlays;
    struct arena *arena;
    GHashTable *files_by_path;
    GPtrArray *files;
    GHashTable *silenced; /* a set of findings */
};

static struct file *file_at(struct pass *pass, const char *path)
{
    struct file *file = g_hash_table_lookup(pass->files_by_path, path);
    if (!file) {
        file = ARENA_NEW(pass->arena, struct file);
        *file = (struct file){path, arena_list(pass->arena), arena_list(pass->arena), false};
        g_hash_table_insert(pass->files_by_path, (void *)path, file);
        g_ptr_array_add(pass->files, file);
    }
    return file;
}

static bool lines_hold(struct lines lines, uint32_t line)
{
    return lines.first <= line && line <= lines.last;
}

/* `id` is NULL for every rule. */
static bool silence_lines(struct pass *pass, const struct file *file, struct lines lines, const char *id)
{
    bool any = false;
    FOR_EACH(struct finding *, finding, file->findings) {
        if (lines_hold(lines, finding->location.begin.line) && (!id || g_str_equal(id, finding->rule))) {
            g_hash_table_add(pass->silenced, finding);
            any = true;
        }
    }
    return any;
}

/* A comment after code speaks of that code, and of the next line only if its own has no such finding. */
static bool silence(struct pass *pass, const struct file *file, const struct suppression *suppression,
                    const char *id)
{
    if (suppression->is_for_file)
        return silence_lines(pass, file, (struct lines){0, UINT32_MAX}, id);
    uint32_t next = suppression->covers.last + 1;
    return silence_lines(pass, file, suppression->covers, id) ||
           (suppression->follows_code && silence_lines(pass, file, (struct lines){next, next}, id));
}

/* Code under #if may be needed in another build, so it is judged only on a sign that this one read it. */
static bool was_compiled(const struct file *file, const struct suppressions *all,
                         const struct suppression *suppression)
{
    if (suppression->is_for_file)
        return !all->has_branches || file->coroutines->len > 0;
    FOR_EACH(const struct coroutine_entry *, coroutine, file->coroutines) {
        if (lines_hold(suppression->branch, coroutine->line))
            return true;
    }
    return suppression->branch.first == 0;
}

/* Adds to `unused` the ids that silence nothing though their rule ran, or that name no rule. */
static void apply_one(struct pass *pass, const struct file *file, const struct suppression *suppression,
                      const struct config *config, GPtrArray *unused)
{
    for (char **id = suppression->rules; *id; id++) {
        const struct rule *rule = rule_find(*id);
        if (!silence(pass, file, suppression, *id) && rule != &rule_unused_suppression &&
            (!rule || config_enables(config, rule)))
            g_ptr_array_add(unused, *id);
    }
}

static bool any_rule_is_off(const struct config *config)
{
    for (const struct rule *const *rule = all_rules; *rule; rule++) {
        if (!(*rule)->off_by_default && !config_enables(config, *rule))
            return true;
    }
    return false;
}

static void apply_all(struct pass *pass, const struct file *file, const struct suppressions *all,
                      const struct config *config)
{
    bool reports = file->is_judged && config_enables(config, &rule_unused_suppression);
    FOR_EACH(const struct suppression *, suppression, all->list) {
        bool judges = reports && was_compiled(file, all, suppression);
        if (suppression->is_malformed) {
            if (reports)
                report_malformed_suppression(pass->report, suppression);
        } else if (*suppression->rules) {
            g_autoptr(GPtrArray) unused = g_ptr_array_new();
            apply_one(pass, file, suppression, config, unused);
            FOR_EACH(const char *, id, unused) {
                if (judges || (reports && !rule_find(id)))
                    report_unused_suppression(pass->report, suppression, id);
            }
        } else if (!silence(pass, file, suppression, NULL) && judges && !any_rule_is_off(config)) {
            report_unused_suppression(pass->report, suppression, NULL);
        }
    }
}

static void apply_to_file(struct pass *pass, struct file *file)
{
    const struct config *config = configs_find(pass->configs, file->path, NULL);
    g_autoptr(Source) source = config ? source_read_real(file->path, pass->overlays, NULL) : NULL;
    if (!source)
        return;
    g_auto(Suppressions) all = suppressions_find(source);
    GPtrArray *findings = pass->report->findings;
    guint first_new = findings->len;
    apply_all(pass, file, &all, config);

    /* The findings about comments can be silenced in their turn, but only by name. */
    for (guint i = first_new; i < findings->len; i++) {
        struct finding *finding = findings->pdata[i];
        finding->severity = config_severity(config, &rule_unused_suppression, finding->severity);
        g_ptr_array_add(file->findings, finding);
    }
    FOR_EACH(const struct suppression *, suppression, all.list) {
        if (!suppression->is_malformed &&
            g_strv_contains((const char *const *)suppression->rules, rule_unused_suppression.id))
            silence(pass, file, suppression, rule_unused_suppression.id);
    }
}

guint apply_suppressions(struct report *report, struct configs *configs, const GPtrArray *judged,
                         GHashTable *overlays)
{
    struct arena *arena = arena_new();
    struct pass pass = {report,
                        configs,
                        overlays,
                        arena,
                        arena_table(arena, g_str_hash, g_str_equal),
                        arena_list(arena),
                        arena_table(arena, NULL, NULL)};
    FOR_EACH(const char *, path, judged)
        file_at(&pass, path)->is_judged = true;
    FOR_EACH(const struct incomplete *, entry, report->incomplete)
        file_at(&pass, entry->file)->is_judged = false;
    FOR_EACH(struct finding *, finding, report->findings)
        g_ptr_array_add(file_at(&pass, finding->location.file)->findings, finding);
    FOR_EACH(struct coroutine_entry *, entry, report->coroutines)
        g_ptr_array_add(file_at(&pass, entry->file)->coroutines, entry);

    FOR_EACH(struct file *, file, pass.files) {
        if (file->is_judged || file->findings->len > 0)
            apply_to_file(&pass, file);
    }
    guint count = dismiss_findings(report, pass.silenced);
    arena_free(arena);
    return count;
}
