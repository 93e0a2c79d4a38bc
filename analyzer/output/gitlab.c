/* GitLab's Code Quality report. */
#include "base/each.h"
#include "base/json_values.h"
#include "output/fingerprint.h"
#include "project/paths.h"

static const char *const severities[] = {
    [SEVERITY_NOTE] = "info", [SEVERITY_WARNING] = "minor", [SEVERITY_ERROR] = "major"};

static json_t *location_value(const struct output *output, const char *file, uint32_t first, uint32_t last)
{
    g_autofree char *path = path_relative(output->folder, file);
    return json_pack("{s:o, s:{s:i, s:i}}", "path", text_value(path), "lines", "begin", (int)first, "end",
                     (int)last);
}

static json_t *entry_value(const char *description, const char *check, const char *fingerprint,
                           const char *severity, json_t *location)
{
    return json_pack("{s:o, s:s, s:s, s:s, s:o}", "description", text_value(description), "check_name", check,
                     "fingerprint", fingerprint, "severity", severity, "location", location);
}

void write_gitlab(struct output *output, const struct report *report)
{
    json_t *entries = json_array();
    g_autoptr(GPtrArray) fingerprints = fingerprints_of(output, report);
    FOR_EACH(const struct finding *, finding, report->findings) {
        struct location at = finding->location;
        json_array_append_new(entries,
                              entry_value(finding->message, finding->rule, fingerprints->pdata[finding_at],
                                          severities[finding->severity],
                                          location_value(output, at.file, at.begin.line, at.end.line)));
    }

    g_autoptr(GHashTable) seen = new_fingerprint_counts();
    FOR_EACH(const struct incomplete *, entry, report->incomplete) {
        if (!incomplete_fails(entry, output->strict))
            continue;
        const char *const parts[] = {"incomplete", path_shorten(output->folder, entry->file), NULL};
        g_autofree char *fingerprint = numbered_fingerprint(seen, parts);
        json_array_append_new(entries,
                              entry_value(entry->reason, "incomplete", fingerprint, "critical",
                                          location_value(output, entry->file, entry->line, entry->line)));
    }
    append_document(output->text, entries);
}
