#include "cli/gate.h"

#include "base/each.h"
#include "cli/since.h"
#include "cli/upkeep.h"
#include "project/baseline.h"
#include "project/merge.h"
#include "project/sift.h"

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
    if (options->since)
        gate->revision = snapshot_of_revision(invocation->repository, options->since, error);
    return !options->since || gate->revision;
}

void gate_clear(struct gate *gate)
{
    g_clear_pointer(&gate->accepted, accepted_free);
    g_clear_pointer(&gate->older, known_free);
    g_clear_pointer(&gate->revision, snapshot_free);
}

static bool prepare_comparisons(struct gate *gate, const struct survey *survey, GError **error)
{
    const char *path = gate->invocation->options->new_baseline;
    if (path) {
        struct known *baseline = renew_baseline(path, gate->invocation, survey, error);
        if (!baseline)
            return false;
        accepted_add(gate->accepted, path, baseline);
    }
    if (gate->revision)
        gate->older = findings_at_revision(gate->invocation, gate->revision, survey->report, error);
    return !gate->revision || gate->older;
}

struct report *gate_run(struct gate *gate, GHashTable *overlays, GError **error)
{
    struct invocation *invocation = gate->invocation;
    g_auto(Survey) survey = {0};
    if (!survey_files(&survey, invocation, &(struct survey_request){invocation->files, overlays, NULL},
                      error) ||
        (!gate->has_run && !prepare_comparisons(gate, &survey, error)))
        return NULL;

    /* Both see every finding. One after the other, an old finding could excuse a new one of its kind. */
    g_autoptr(Texts) texts = texts_new(overlays);
    g_autoptr(GHashTable) excused = g_hash_table_new(NULL, NULL);
    if (!accepted_match(gate->accepted, survey.report, texts, excused, error))
        return NULL;
    guint baselined = g_hash_table_size(excused);
    if (gate->older)
        known_match(gate->older, survey.report, texts, excused);

    dismiss_findings(survey.report, excused);
    report_sort(survey.report);
    accepted_excuse_unread(gate->accepted, survey.report);
    FOR_EACH(struct incomplete *, entry, survey.report->incomplete)
        entry->is_old |= gate->older && known_match_unread(gate->older, entry);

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
