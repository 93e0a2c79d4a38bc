/* Workflow commands, which GitHub Actions turns into annotations. */
#include "base/each.h"
#include "output/terminal.h"
#include "project/paths.h"

#include <string.h>

static const char *const commands[] = {
    [SEVERITY_NOTE] = "notice", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};
static const char special_in_message[] = "%\r\n";
static const char special_in_property[] = "%\r\n:,";

static void append_escaped(GString *out, const char *text, const char *special)
{
    while (*text) {
        if (strchr(special, *text))
            g_string_append_printf(out, "%%%02X", (unsigned char)*text++);
        else if (*text == '\t')
            g_string_append_c(out, *text++);
        else
            append_character(out, &text);
    }
}

/* A column of 0 is unknown. */
static void write_command(struct output *output, enum severity severity, struct location location,
                          const char *title, const char *message)
{
    GString *out = output->text;
    g_string_append_printf(out, "::%s file=", commands[severity]);
    append_escaped(out, path_shorten(output->folder, location.file), special_in_property);
    g_string_append_printf(out, ",line=%u,endLine=%u", location.begin.line, location.end.line);
    if (location.begin.line == location.end.line && location.begin.column > 0)
        g_string_append_printf(out, ",col=%u,endColumn=%u", location.begin.column, location.end.column);
    g_string_append_printf(out, ",title=%s::", title);
    append_escaped(out, message, special_in_message);
    end_line(output);
}

static void write_finding(struct output *output, const struct finding *finding)
{
    g_autoptr(GString) message = g_string_new(finding->message);
    for (guint i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        g_string_append_printf(message, "\n%s:%u: %s", path_shorten(output->folder, note->location.file),
                               note->location.begin.line, note->message);
    }
    if (*finding->help)
        g_string_append_printf(message, "\nhelp: %s", finding->help);
    write_command(output, finding->severity, finding->location, finding->rule, message->str);
}

void write_github(struct output *output, const struct report *report)
{
    FOR_EACH(const struct finding *, finding, report->findings)
        write_finding(output, finding);
    FOR_EACH(const struct incomplete *, entry, report->incomplete) {
        struct location line = {entry->file, {entry->line, 0}, {entry->line, 0}};
        if (incomplete_fails(entry, output->strict))
            write_command(output, SEVERITY_ERROR, line, "incomplete", entry->reason);
    }
}

void write_log(struct output *output, const struct report *report)
{
    FOR_EACH(const struct finding *, finding, report->findings) {
        paint(output, severity_style(finding->severity), "%s[%s]", severity_name(finding->severity),
              finding->rule);
        paint(output, STYLE_PLAIN, ": %s:%u:%u: %s", path_shorten(output->folder, finding->location.file),
              finding->location.begin.line, finding->location.begin.column, finding->message);
        end_line(output);
    }
    /* The older form of a command counts anywhere in a line. */
    g_string_replace(output->text, "##[", "##\\x5b", 0);
}
