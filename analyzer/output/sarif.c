/* SARIF 2.1.0, within what GitHub's code scanning accepts. */
#include "base/each.h"
#include "base/json_values.h"
#include "output/fingerprint.h"
#include "output/rule_page.h"
#include "project/paths.h"

#include <string.h>

static const char schema[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

enum { LONGEST_DESCRIPTION = 1024 };

static json_t *plain_value(const char *text)
{
    return json_pack("{s:o}", "text", text_value(text));
}

/* Single braces would be read as placeholders. */
static json_t *message_value(const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "{", "{{", 0);
    g_string_replace(escaped, "}", "}}", 0);
    return plain_value(escaped->str);
}

static json_t *rule_value(const struct rule *rule)
{
    g_autofree char *text = rule_explanation(rule);
    g_autofree char *markdown = rule_page(rule);
    const char *paragraph_end = strstr(rule->why, "\n\n");
    g_autofree char *paragraph =
        g_strndup(rule->why, paragraph_end ? (gsize)(paragraph_end - rule->why) : strlen(rule->why));
    const char *description = strlen(paragraph) <= LONGEST_DESCRIPTION ? paragraph : rule->summary;
    return json_pack("{s:s, s:o, s:o, s:{s:s, s:s}, s:{s:b, s:s}}", "id", rule->id, "shortDescription",
                     plain_value(rule->summary), "fullDescription", plain_value(description), "help", "text",
                     text, "markdown", markdown, "defaultConfiguration", "enabled", !rule->off_by_default,
                     "level", severity_name(rule->severity));
}

static json_t *driver_value(void)
{
    json_t *rules = json_array();
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        json_array_append_new(rules, rule_value(*rule));
    return json_pack("{s:s, s:s, s:o}", "name", "corolint", "version", COROLINT_VERSION, "rules", rules);
}

static json_t *artifact_value(const struct output *output, const char *file)
{
    const char *path = path_shorten(output->folder, file);
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return json_pack("{s:s+}", "uri", g_path_is_absolute(path) ? "file://" : "", escaped);
}

static json_t *region_value(struct position begin, struct position end)
{
    return json_pack("{s:i, s:i, s:i, s:i}", "startLine", (int)begin.line, "startColumn", (int)begin.column,
                     "endLine", (int)end.line, "endColumn", (int)end.column);
}

/* `message` may be NULL. */
static json_t *location_value(const struct output *output, struct location location, const char *message)
{
    return json_pack("{s:{s:o, s:o}, s:o*}", "physicalLocation", "artifactLocation",
                     artifact_value(output, location.file), "region",
                     region_value(location.begin, location.end), "message",
                     message ? message_value(message) : NULL);
}

static void set_notes(json_t *result, const struct output *output, const struct finding *finding)
{
    const char *label = finding->label ? finding->label : finding->message;
    json_t *steps = json_pack("[{s:o}]", "location", location_value(output, finding->location, label));
    json_t *related = json_array();
    for (guint i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        json_t *location = location_value(output, note->location, note->message);
        json_array_append_new(steps, json_pack("{s:o}", "location", json_copy(location)));
        json_object_set_new(location, "id", json_integer(i + 1));
        json_array_append_new(related, location);
    }
    json_object_set_new(result, "relatedLocations", related);
    json_object_set_new(result, "codeFlows", json_pack("[{s:[{s:o}]}]", "threadFlows", "locations", steps));
}

/* The list of replacements for a file, which is added to `changes` on first use. */
static json_t *replacements_in(json_t *changes, const struct output *output, const char *file)
{
    json_auto_t *artifact = artifact_value(output, file);
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        if (json_equal(json_object_get(change, "artifactLocation"), artifact))
            return json_object_get(change, "replacements");
    }
    json_t *list = json_array();
    json_array_append_new(changes,
                          json_pack("{s:O, s:o}", "artifactLocation", artifact, "replacements", list));
    return list;
}

/* A fix is given whole or not at all. */
static void append_fix(json_t *fixes, const struct output *output, const struct fix *fix)
{
    json_auto_t *changes = json_array();
    for (guint i = 0; i < fix->edits->len; i++) {
        const struct edit *edit = &g_array_index(fix->edits, struct edit, i);
        const struct source *source = texts_get(output->texts, edit->file);
        if (!source || !g_utf8_validate(edit->text, -1, NULL))
            return;
        json_t *region =
            region_value(source_position(source, edit->begin), source_position(source, edit->end));
        json_array_append_new(
            replacements_in(changes, output, edit->file),
            json_pack("{s:o, s:o}", "deletedRegion", region, "insertedContent", plain_value(edit->text)));
    }
    if (fix->edits->len > 0)
        json_array_append_new(fixes,
                              json_pack("{s:o, s:O, s:{s:b, s:o*}}", "description", message_value(fix->title),
                                        "artifactChanges", changes, "properties", "unsafe", fix->is_unsafe,
                                        "reason", fix->reason ? text_value(fix->reason) : NULL));
}

static json_t *result_value(const struct output *output, const struct finding *finding,
                            const char *fingerprint)
{
    json_t *location = location_value(output, finding->location, NULL);
    if (*finding->function)
        json_object_set_new(
            location, "logicalLocations",
            json_pack("[{s:o, s:s}]", "name", text_value(finding->function), "kind", "function"));
    g_autofree char *message =
        g_strconcat(finding->message, *finding->help ? "\nhelp: " : "", finding->help, NULL);
    json_t *result = json_pack("{s:s, s:s, s:o, s:[o], s:{s:s}}", "ruleId", finding->rule, "level",
                               severity_name(finding->severity), "message", message_value(message),
                               "locations", location, "partialFingerprints", "corolint/v1", fingerprint);
    for (json_int_t i = 0; all_rules[i]; i++) {
        if (g_str_equal(all_rules[i]->id, finding->rule))
            json_object_set_new(result, "ruleIndex", json_integer(i));
    }
    if (finding->notes->len > 0)
        set_notes(result, output, finding);
    json_auto_t *fixes = json_array();
    FOR_EACH(const struct fix *, fix, finding->fixes)
        append_fix(fixes, output, fix);
    if (json_array_size(fixes) > 0)
        json_object_set(result, "fixes", fixes);
    return result;
}

static json_t *invocation_value(const struct output *output, const struct report *report)
{
    json_t *notifications = json_array();
    /* GitHub throws away the results of a run that failed, so code that is merely unread does not count. */
    bool has_failed = false;
    FOR_EACH(const struct incomplete *, entry, report->incomplete) {
        bool fails = incomplete_fails(entry, output->strict);
        has_failed |= fails && !entry->hash;
        json_array_append_new(
            notifications,
            json_pack("{s:s, s:o, s:[{s:{s:o, s:{s:i}}}]}", "level", fails ? "error" : "warning", "message",
                      message_value(entry->reason), "locations", "physicalLocation", "artifactLocation",
                      artifact_value(output, entry->file), "region", "startLine", (int)MAX(entry->line, 1)));
    }
    return json_pack("{s:b, s:o}", "executionSuccessful", !has_failed, "toolExecutionNotifications",
                     notifications);
}

void write_sarif(struct output *output, const struct report *report)
{
    json_t *results = json_array();
    g_autoptr(GPtrArray) fingerprints = fingerprints_of(output, report);
    FOR_EACH(const struct finding *, finding, report->findings)
        json_array_append_new(results, result_value(output, finding, fingerprints->pdata[finding_at]));
    json_t *run =
        json_pack("{s:{s:o}, s:[o], s:s, s:o}", "tool", "driver", driver_value(), "invocations",
                  invocation_value(output, report), "columnKind", "unicodeCodePoints", "results", results);
    append_document(output->text,
                    json_pack("{s:s, s:s, s:[o]}", "$schema", schema, "version", "2.1.0", "runs", run));
}
