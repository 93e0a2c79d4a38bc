#include "output/coverage_formats.h"

#include "base/each.h"
#include "base/json_values.h"
#include "output/terminal.h"
#include "project/paths.h"

enum { COVERAGE_VERSION = 1, MOST_REMEDIES_IN_MARKDOWN = 10 };

static const char *const reading_names[] = {
    [READ_IN_FULL] = "read", [READ_WITH_STAND_INS] = "stand-ins", [UNREAD] = "unread"};

static void write_entry(struct output *output, const struct covered *entry)
{
    static const enum style styles[] = {
        [READ_IN_FULL] = STYLE_PLAIN, [READ_WITH_STAND_INS] = STYLE_WARNING, [UNREAD] = STYLE_ERROR};
    paint(output, styles[entry->reading], "%-9s", reading_names[entry->reading]);
    paint(output, STYLE_PLAIN, "  %s:%u: ", path_shorten(output->folder, entry->file), entry->line);
    paint(output, STYLE_STRONG, "%s", entry->name ? entry->name : "the whole file");
    FOR_EACH(const char *, name, entry->configurations)
        paint(output, STYLE_PLAIN, " [%s]", name);
    if (entry->cause)
        paint(output, STYLE_PLAIN, ": %s", entry->cause);
    end_line(output);
}

void write_coverage_text(struct output *output, const struct coverage *coverage)
{
    FOR_EACH(const struct covered *, entry, coverage->entries)
        write_entry(output, entry);
    if (coverage->remedies->len > 0) {
        end_line(output);
        paint(output, STYLE_STRONG, "unread  stand-ins  would gain from this remedy");
        end_line(output);
    }
    FOR_EACH(const struct remedy *, remedy, coverage->remedies) {
        paint(output, STYLE_PLAIN, "%6u  %9u  %s", remedy->unread, remedy->with_stand_ins, remedy->text);
        end_line(output);
    }
    if (coverage->entries->len > 0)
        end_line(output);
    g_autofree char *counts = coverage_counts(coverage);
    guint total = coverage_total(coverage);
    paint(output, STYLE_STRONG, "%u coroutine%s: %s", total, total == 1 ? "" : "s", counts);
    end_line(output);
}

static json_t *entry_value(const struct output *output, const struct covered *entry)
{
    json_t *configurations = json_array();
    FOR_EACH(const char *, name, entry->configurations)
        json_array_append_new(configurations, text_value(name));
    return json_pack("{s:o, s:i, s:o?, s:s, s:o, s:o*}", "file",
                     text_value(path_shorten(output->folder, entry->file)), "line", (int)entry->line, "name",
                     entry->name ? text_value(entry->name) : NULL, "status", reading_names[entry->reading],
                     "configurations", configurations, "cause",
                     entry->cause ? text_value(entry->cause) : NULL);
}

void write_coverage_json(struct output *output, const struct coverage *coverage)
{
    json_t *entries = json_array();
    FOR_EACH(const struct covered *, entry, coverage->entries)
        json_array_append_new(entries, entry_value(output, entry));
    json_t *remedies = json_array();
    FOR_EACH(const struct remedy *, remedy, coverage->remedies)
        json_array_append_new(remedies,
                              json_pack("{s:o, s:i, s:i}", "remedy", text_value(remedy->text), "unread",
                                        (int)remedy->unread, "stand_ins", (int)remedy->with_stand_ins));
    const guint *counts = coverage->counts;
    append_document(output->text,
                    json_pack("{s:i, s:i, s:i, s:i, s:i, s:o, s:o}", "version", COVERAGE_VERSION, "read",
                              (int)counts[READ_IN_FULL], "stand_ins", (int)counts[READ_WITH_STAND_INS],
                              "unread", (int)counts[UNREAD], "unread_files", (int)coverage->unread_files,
                              "coroutines", entries, "remedies", remedies));
}

/* Names from the user's code must not turn into cells, links or HTML. */
static void append_cell(GString *out, const char *text)
{
    g_autoptr(GString) printable = g_string_new(NULL);
    append_printable(printable, text);
    for (const char *at = printable->str; *at; at++) {
        if (g_ascii_ispunct(*at) && !strchr(",;'-/", *at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

void write_coverage_markdown(struct output *output, const struct coverage *coverage)
{
    GString *out = output->text;
    g_autofree char *counts = coverage_counts(coverage);
    g_string_append_printf(out, "### corolint coverage\n\nCoroutines: %s.\n", counts);
    if (coverage->remedies->len > 0)
        g_string_append(out, "\n| Unread | With stand-ins | Would gain from this remedy |\n|--:|--:|---|\n");
    for (guint i = 0; i < MIN(coverage->remedies->len, MOST_REMEDIES_IN_MARKDOWN); i++) {
        const struct remedy *remedy = coverage->remedies->pdata[i];
        g_string_append_printf(out, "| %u | %u | ", remedy->unread, remedy->with_stand_ins);
        append_cell(out, remedy->text);
        g_string_append(out, " |\n");
    }
    if (coverage->remedies->len > MOST_REMEDIES_IN_MARKDOWN)
        g_string_append(out, "\n`corolint coverage` lists the other remedies.\n");
}
