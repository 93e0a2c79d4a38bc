/* The whole report as one JSON object. */
#include "base/each.h"
#include "base/json_values.h"
#include "output/format.h"
#include "project/paths.h"

enum { REPORT_VERSION = 1 };

static json_t *file_value(const struct output *output, const char *file)
{
    return text_value(path_shorten(output->folder, file));
}

static void set_location(json_t *object, const struct output *output, struct location location)
{
    json_object_set_new(object, "file", file_value(output, location.file));
    json_object_set_new(object, "line", json_integer(location.begin.line));
    json_object_set_new(object, "column", json_integer(location.begin.column));
    json_object_set_new(object, "end_line", json_integer(location.end.line));
    json_object_set_new(object, "end_column", json_integer(location.end.column));
}

static json_t *notes_value(const struct output *output, const GArray *notes)
{
    json_t *list = json_array();
    for (guint i = 0; i < notes->len; i++) {
        const struct note *note = &g_array_index(notes, struct note, i);
        json_t *object = json_object();
        set_location(object, output, note->location);
        json_object_set_new(object, "message", text_value(note->message));
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *edit_value(const struct output *output, const struct edit *edit)
{
    const struct source *source = texts_get(output->texts, edit->file);
    if (!source || !g_utf8_validate(edit->text, -1, NULL))
        return NULL;
    json_t *object = json_object();
    set_location(object, output,
                 (struct location){edit->file, source_position(source, edit->begin),
                                   source_position(source, edit->end)});
    json_object_set_new(object, "offset", json_integer(edit->begin));
    json_object_set_new(object, "length", json_integer(edit->end - edit->begin));
    json_object_set_new(object, "text", text_value(edit->text));
    return object;
}

/* A fix is given whole or not at all. */
static void append_fix(json_t *list, const struct output *output, const struct fix *fix)
{
    json_auto_t *edits = json_array();
    for (guint i = 0; i < fix->edits->len; i++) {
        json_t *edit = edit_value(output, &g_array_index(fix->edits, struct edit, i));
        if (!edit)
            return;
        json_array_append_new(edits, edit);
    }
    json_array_append_new(list, json_pack("{s:o, s:b, s:o*, s:O}", "title", text_value(fix->title), "unsafe",
                                          fix->is_unsafe, "reason",
                                          fix->reason ? text_value(fix->reason) : NULL, "edits", edits));
}

static json_t *finding_value(const struct output *output, const struct finding *finding)
{
    json_t *object =
        json_pack("{s:s, s:s}", "rule", finding->rule, "severity", severity_name(finding->severity));
    set_location(object, output, finding->location);
    json_object_set_new(object, "function", text_value(finding->function));
    json_object_set_new(object, "message", text_value(finding->message));
    json_object_set_new(object, "help", text_value(finding->help));
    json_object_set_new(object, "notes", notes_value(output, finding->notes));
    json_t *fixes = json_array();
    FOR_EACH(const struct fix *, fix, finding->fixes)
        append_fix(fixes, output, fix);
    json_object_set_new(object, "fixes", fixes);
    return object;
}

static json_t *coroutine_value(const struct output *output, const struct coroutine_entry *entry)
{
    return json_pack("{s:o, s:i, s:o, s:i}", "file", file_value(output, entry->file), "line",
                     (int)entry->line, "name", text_value(entry->name), "points", (int)entry->points);
}

static json_t *incomplete_value(const struct output *output, const struct incomplete *entry)
{
    return json_pack("{s:o, s:i, s:o, s:o, s:b}", "file", file_value(output, entry->file), "line",
                     (int)entry->line, "name", entry->name ? text_value(entry->name) : json_null(), "reason",
                     text_value(entry->reason), "fails", incomplete_fails(entry, output->strict));
}

void write_json(struct output *output, const struct report *report)
{
    json_t *findings = json_array();
    FOR_EACH(const struct finding *, finding, report->findings)
        json_array_append_new(findings, finding_value(output, finding));
    json_t *coroutines = json_array();
    FOR_EACH(const struct coroutine_entry *, entry, report->coroutines)
        json_array_append_new(coroutines, coroutine_value(output, entry));
    json_t *incomplete = json_array();
    FOR_EACH(const struct incomplete *, entry, report->incomplete)
        json_array_append_new(incomplete, incomplete_value(output, entry));
    json_t *skipped = json_array();
    FOR_EACH(const struct skipped *, entry, report->skipped)
        json_array_append_new(skipped, json_pack("{s:o, s:i}", "file", file_value(output, entry->file),
                                                 "line", (int)entry->line));
    append_document(output->text,
                    json_pack("{s:i, s:o, s:o, s:o, s:o}", "version", REPORT_VERSION, "findings", findings,
                              "coroutines", coroutines, "incomplete", incomplete, "skipped", skipped));
}
