#include "cli/repair.h"

#include "base/each.h"
#include "driver/diff.h"
#include "driver/write.h"
#include "output/terminal.h"
#include "project/paths.h"

#include <unistd.h>

struct rechecks {
    struct gate *gate;
    GError *error; /* the first; the whole outcome is void after it */
};

static struct report *recheck(GHashTable *overlays, void *data)
{
    struct rechecks *rechecks = data;
    struct report *report = rechecks->error ? NULL : gate_run(rechecks->gate, overlays, &rechecks->error);
    return report ? report : report_new();
}

static void mention_refusals(const GArray *refusals)
{
    g_autofree char *here = real_path(".");
    for (guint i = 0; i < refusals->len; i++) {
        const struct refusal *refusal = &g_array_index(refusals, struct refusal, i);
        struct location location = refusal->finding->location;
        console_say("%s:%u: %s was not fixed: %s", path_shorten(here, location.file), location.begin.line,
                    refusal->finding->rule, refusal->reason);
    }
}

static void mention_unsafe_fixes(const struct report *report)
{
    g_autofree char *here = real_path(".");
    FOR_EACH(const struct finding *, finding, report->findings) {
        const struct fix *fix = finding->fixes->len > 0 ? finding->fixes->pdata[0] : NULL;
        if (fix && fix->reason)
            console_say("%s:%u: the fix for %s is unsafe: %s", path_shorten(here, finding->location.file),
                        finding->location.begin.line, finding->rule, fix->reason);
    }
}

struct fix_outcome *repair_files(struct gate *gate, GError **error)
{
    const struct options *options = gate->invocation->options;
    struct rechecks rechecks = {gate, NULL};
    g_autoptr(FixOutcome) outcome = fix_all(
        &(struct fix_request){.check = recheck, .data = &rechecks, .allow_unsafe = options->unsafe_fixes});
    if (rechecks.error) {
        g_propagate_error(error, rechecks.error);
        return NULL;
    }
    if (!options->diff && !write_changes(outcome->changes, error))
        return NULL;
    mention_refusals(outcome->refusals);
    if (!options->unsafe_fixes)
        mention_unsafe_fixes(outcome->report);
    gate->tally.fixed = outcome->fixed;
    return g_steal_pointer(&outcome);
}

/* On a terminal the patch is for reading. Anywhere else it must keep the files' bytes. */
static GString *readable(const GString *patch)
{
    struct output output = {.text = g_string_new(NULL), .colour = wants_colour(STDOUT_FILENO)};
    g_autoptr(GString) spaced = g_string_new(patch->str);
    g_string_replace(spaced, "\r\n", "\n", 0);
    g_string_replace(spaced, "\t", "    ", 0);
    g_auto(GStrv) lines = g_strsplit(spaced->str, "\n", -1);
    for (char **line = lines; line[0] && line[1]; line++) {
        enum style style = **line == '-' ? STYLE_ERROR : STYLE_PLAIN;
        paint(&output, **line == '+' ? STYLE_NOTE : style, "%s", *line);
        end_line(&output);
    }
    return output.text;
}

enum exit_code print_patch(const struct fix_outcome *outcome)
{
    g_autofree char *here = real_path(".");
    g_autofree char *folder = diff_base_folder(outcome->changes, here);
    if (!g_str_equal(folder, here))
        console_say("apply the patch in %s", folder);
    g_autoptr(GString) patch = g_string_new(NULL);
    diff_write(patch, outcome->changes, folder);
    g_autoptr(GString) shown = isatty(STDOUT_FILENO) ? readable(patch) : NULL;
    bool has_findings = outcome->fixed > 0 || outcome->report->findings->len > 0;
    return console_print(shown ? shown : patch, has_findings ? EXIT_FINDINGS : EXIT_CLEAN);
}
