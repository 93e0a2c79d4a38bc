/* The command that says how each coroutine was read. */
#include "base/each.h"
#include "cli/commands.h"
#include "cli/gate.h"
#include "output/coverage_formats.h"
#include "output/terminal.h"

#include <unistd.h>

typedef void coverage_writer(struct output *output, const struct coverage *coverage);

static coverage_writer *find_writer(const char *format)
{
    if (!format || g_str_equal(format, "text"))
        return write_coverage_text;
    if (g_str_equal(format, "json"))
        return write_coverage_json;
    return g_str_equal(format, "markdown") ? write_coverage_markdown : NULL;
}

/* Unread code is what the command is asked about. Only a run that itself failed is trouble. */
static enum exit_code verdict_on(const struct report *report)
{
    FOR_EACH(const struct incomplete *, entry, report->incomplete) {
        if (entry->in_coroutine && !entry->hash) {
            console_say("error: %s: %s", entry->file, entry->reason);
            return EXIT_TROUBLE;
        }
    }
    return EXIT_CLEAN;
}

enum exit_code command_coverage(const struct options *options)
{
    coverage_writer *writer = find_writer(options->format);
    if (!writer) {
        console_say("error: coverage is printed as text, markdown or json, not as '%s'; to check a folder of "
                    "that name, write ./coverage",
                    options->format);
        return EXIT_TROUBLE;
    }
    /* The options of a plain run, so that the two share their cache. */
    struct options plain = *options;
    plain.format = NULL;
    g_autoptr(GError) error = NULL;
    g_auto(Invocation) invocation = {0};
    g_auto(Gate) gate = {0};
    if (!invocation_open(&invocation, &plain, &error) || !gate_open(&gate, &invocation, &error))
        return console_fail(error);
    g_autoptr(Report) report = gate_run(&gate, NULL, &error);
    if (!report)
        return console_fail(error);
    g_autoptr(Coverage) coverage = coverage_of(report);
    g_autofree char *here = real_path(".");
    g_autoptr(GString) text = g_string_new(NULL);
    writer(&(struct output){.text = text, .folder = here, .colour = wants_colour(STDOUT_FILENO)}, coverage);
    return console_print(text, verdict_on(report));
}
