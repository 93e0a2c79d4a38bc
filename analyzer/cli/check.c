/* The default command: checks the files and prints what it finds. */
#include "cli/commands.h"
#include "cli/job_summary.h"
#include "cli/repair.h"
#include "cli/unread.h"
#include "driver/premises.h"
#include "output/terminal.h"
#include "project/paths.h"

#include <stdio.h>
#include <unistd.h>

static char *folder_for(const struct format *format)
{
    g_autofree char *here = real_path(".");
    char *root = format->is_for_forge ? repository_root(here) : NULL;
    return root ? root : g_steal_pointer(&here);
}

static enum exit_code print_findings(const struct format *format, const struct report *report,
                                     const struct invocation *invocation)
{
    g_autofree char *folder = folder_for(format);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Texts) texts = texts_new(invocation->overlays);
    struct output output = {text, folder, texts, wants_colour(STDOUT_FILENO), invocation->options->strict};
    format->write(&output, report);
    enum exit_code code = console_print(text, report->findings->len > 0 ? EXIT_FINDINGS : EXIT_CLEAN);
    if (format->needs_log) {
        g_string_truncate(text, 0);
        output.colour = wants_colour(STDERR_FILENO);
        write_log(&output, report);
        fputs(text->str, stderr);
    }
    return code;
}

static enum exit_code conclude(const struct report *report, const struct gate *gate, enum exit_code code)
{
    bool is_incomplete = print_incomplete(report, gate->invocation->options);
    if (g_strcmp0(gate->invocation->options->format, "github") == 0)
        write_job_summary(report);
    print_summary(report, &gate->tally, gate->invocation->options);
    return is_incomplete ? EXIT_TROUBLE : code;
}

static enum exit_code check_and_repair(struct gate *gate, const struct format *format)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(FixOutcome) outcome = repair_files(gate, &error);
    if (!outcome)
        return console_fail(error);
    enum exit_code code = gate->invocation->options->diff
                              ? print_patch(outcome)
                              : print_findings(format, outcome->report, gate->invocation);
    return conclude(outcome->report, gate, code);
}

enum exit_code command_check(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Invocation) invocation = {0};
    g_auto(Gate) gate = {0};
    const struct format *format = format_find(options->format ? options->format : "text", &error);
    if (!format || !invocation_open(&invocation, options, &error) || !gate_open(&gate, &invocation, &error))
        return console_fail(error);
    if (options->fix || options->diff)
        return check_and_repair(&gate, format);
    g_autoptr(Report) report = gate_run(&gate, invocation.overlays, &error);
    if (!report)
        return console_fail(error);
    check_premises(report, invocation.overlays);
    return conclude(report, &gate, print_findings(format, report, &invocation));
}
