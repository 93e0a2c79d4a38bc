#include "cli/gate.h"

#include "cli/console.h"
#include "cli/since.h"
#include "cli/upkeep.h"
#include "project/baseline.h"
#include "project/merge.h"
#include "project/sift.h"

#include <glib/gstdio.h>

/* An empty file, as from mktemp, holds nothing that could be lost. */
static struct known *baseline_to_renew(const char *path, GError **error)
{
    GStatBuf status;
    bool is_new = g_stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0);
    return is_new ? baseline_new(path) : baseline_read(path, error);
}

bool gate_open(struct gate *gate, struct invocation *invocation, GError **error)
{
    const struct options *options = invocation->options;
    gate->invocation = invocation;
    gate->tally = (struct tally){.files = invocation->files->len, .excluded = invocation->excluded};
    if (options->baseline || options->new_baseline) {
        gate->baseline = options->baseline ? baseline_read(options->baseline, error)
                                           : baseline_to_renew(options->new_baseline, error);
        if (!gate->baseline)
            return false;
    }
    if (options->since)
        gate->revision = snapshot_of_revision(invocation->repository, options->since, error);
    return !options->since || gate->revision;
}

void gate_clear(struct gate *gate)
{
    g_clear_pointer(&gate->baseline, known_free);
    g_clear_pointer(&gate->older, known_free);
    g_clear_pointer(&gate->revision, snapshot_free);
}

static bool prepare_comparisons(struct gate *gate, const struct survey *survey, GError **error)
{
    const char *path = gate->invocation->options->new_baseline;
    if (path) {
        renew_entries(gate->baseline, gate->invocation, survey);
        if (!baseline_write(gate->baseline, path, error))
            return false;
        guint count = gate->baseline->findings->len;
        console_say("wrote %u finding%s to %s", count, plural(count), path);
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
    if (gate->baseline)
        known_match(gate->baseline, survey.report, texts, excused);
    guint baselined = g_hash_table_size(excused);
    if (gate->older)
        known_match(gate->older, survey.report, texts, excused);

    if (!gate->has_run) {
        gate->tally.suppressed = survey.suppressed;
        gate->tally.baselined = baselined;
        gate->tally.older = g_hash_table_size(excused) - baselined;
        if (invocation->options->baseline)
            mention_stale_entries(gate->baseline, invocation, &survey);
    }
    gate->has_run = true;
    dismiss_findings(survey.report, excused);
    report_sort(survey.report);
    return g_steal_pointer(&survey.report);
}
