#include "cli/gate.h"

#include "base/each.h"
#include "cli/replay.h"
#include "cli/since.h"
#include "cli/upkeep.h"
#include "driver/baseline.h"
#include "driver/merge.h"
#include "driver/sift.h"
#include "output/format.h"
#include "project/git.h"

static bool open_baselines(struct gate *gate, GError **error)
{
    const struct invocation *invocation = gate->invocation;
    const struct options *options = invocation->options;
    bool is_given = options->baseline || options->new_baseline;
    gate->accepted = accepted_new(is_given ? NULL : invocation->configs, invocation->overlays);
    if (options->new_baseline) {
        /* It is read again when it is written, but a faulty one should not cost a whole run. */
        g_autoptr(Known) existing = baseline_to_renew(options->new_baseline, error);
        return existing != NULL;
    }
    if (options->baseline) {
        struct known *baseline = baseline_read(options->baseline, invocation->overlays, error);
        if (baseline)
            accepted_add(gate->accepted, options->baseline, baseline);
        return baseline != NULL;
    }
    FOR_EACH(const char *, path, invocation->files) {
        if (!accepted_follow(gate->accepted, path, error))
            return false;
    }
    return true;
}

bool gate_open(struct gate *gate, struct invocation *invocation, GError **error)
{
    const struct options *options = invocation->options;
    gate->invocation = invocation;
    gate->tally = (struct tally){.files = invocation->files->len, .excluded = invocation->excluded};
    if (!open_baselines(gate, error))
        return false;
    /* A commit answers for all that is in its own files, and for what it breaks in the others. */
    const char *revision =
        options->staged && !options->since && !options->new_baseline ? "HEAD" : options->since;
    if (revision)
        gate->revision = git_resolve(invocation->repository, revision, error);
    return !revision || gate->revision;
}

void gate_clear(struct gate *gate)
{
    g_clear_pointer(&gate->accepted, accepted_free);
    g_clear_pointer(&gate->older, known_free);
    g_clear_pointer(&gate->revision, g_free);
}

static bool write_baseline(struct gate *gate, const struct survey *survey, GError **error)
{
    const char *path = gate->invocation->options->new_baseline;
    struct known *baseline = path ? renew_baseline(path, gate->invocation, survey, error) : NULL;
    if (baseline)
        accepted_add(gate->accepted, path, baseline);
    return !path || baseline;
}

static bool may_be_older(const struct gate *gate, const char *file)
{
    const struct invocation *invocation = gate->invocation;
    return gate->revision &&
           (invocation->options->since || !g_hash_table_contains(invocation->committed, file));
}

/* The files with something that fails the run, unless the revision has it too. */
static GHashTable *find_troubled(const struct gate *gate, const struct report *report, GHashTable *excused)
{
    GHashTable *files = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(const struct finding *, finding, report->findings) {
        if ((!g_hash_table_contains(excused, finding) || finding->explained_error) &&
            may_be_older(gate, finding->location.file))
            g_hash_table_add(files, (void *)finding->location.file);
    }
    FOR_EACH(const struct incomplete *, entry, report->incomplete) {
        if (entry->hash && incomplete_fails(entry, gate->invocation->options->strict) &&
            may_be_older(gate, entry->file))
            g_hash_table_add(files, (void *)entry->file);
    }
    return files;
}

/* It is matched against every finding. With only those that the baseline left, an old one could excuse a new
 * one. */
static void excuse_older_findings(struct gate *gate, const struct report *report, struct texts *texts,
                                  GHashTable *excused)
{
    if (!gate->older) {
        g_autoptr(GHashTable) troubled = find_troubled(gate, report, excused);
        gate->older = known_at_revision(gate->invocation, gate->revision, report, troubled);
    }
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    known_match(gate->older, report, texts, matched);
    FOR_EACH(struct finding *, finding, report->findings) {
        if (g_hash_table_contains(matched, finding) && may_be_older(gate, finding->location.file))
            g_hash_table_add(excused, finding);
    }
}

static bool survey_present(struct survey *survey, struct invocation *invocation, GHashTable *overlays,
                           GError **error)
{
    if (invocation->index)
        return replay_survey(survey, invocation, invocation->index, invocation->files, error);
    return survey_files(survey, invocation,
                        &(struct survey_request){.files = invocation->files, .overlays = overlays}, error);
}

struct report *gate_run(struct gate *gate, GHashTable *overlays, GError **error)
{
    struct invocation *invocation = gate->invocation;
    g_auto(Survey) survey = {0};
    g_autoptr(Texts) texts = texts_new(overlays);
    g_autoptr(GHashTable) excused = g_hash_table_new(NULL, NULL);
    if (!survey_present(&survey, invocation, overlays, error) ||
        (!gate->has_run && !write_baseline(gate, &survey, error)) ||
        !accepted_match(gate->accepted, survey.report, texts, excused, error))
        return NULL;
    guint baselined = g_hash_table_size(excused);
    accepted_excuse_unread(gate->accepted, survey.report);
    if (gate->revision)
        excuse_older_findings(gate, survey.report, texts, excused);

    /* This brings to light the compiler errors that those findings explained. */
    dismiss_findings(survey.report, excused);
    report_sort(survey.report);
    accepted_excuse_unread(gate->accepted, survey.report);
    FOR_EACH(struct incomplete *, entry, survey.report->incomplete)
        entry->is_old |= may_be_older(gate, entry->file) && known_match_unread(gate->older, entry);

    if (!gate->has_run) {
        gate->tally.suppressed = survey.suppressed;
        gate->tally.baselined = baselined;
        gate->tally.older = g_hash_table_size(excused) - baselined;
        for (guint i = 0; !invocation->options->new_baseline && i < gate->accepted->baselines->len; i++)
            mention_stale_entries(gate->accepted->baselines->pdata[i], invocation, &survey);
    }
    gate->has_run = true;
    return g_steal_pointer(&survey.report);
}
