#include "base/each.h"
#include "cli/commands.h"
#include "cli/summary.h"
#include "engine/analyse.h"
#include "engine/load.h"
#include "output/terminal.h"
#include "project/merge.h"
#include "project/walk.h"

#include <unistd.h>

static void drop_disabled(struct report *report, const struct options *options)
{
    for (guint i = report->findings->len; i-- > 0;) {
        const struct finding *finding = report->findings->pdata[i];
        if (!g_strv_contains((const char *const *)options->disabled, finding->rule))
            continue;
        if (finding->explained_error)
            report_add_incomplete(report, finding->location.file, finding->location.begin.line,
                                  finding->explained_error, true);
        g_ptr_array_remove_index(report->findings, i);
    }
}

enum exit_code command_check(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    const struct format *format = format_find(options->format ? options->format : "text", &error);
    if (!format)
        return console_fail(error);
    g_autoptr(Loader) loader = loader_new(
        &(struct loader_options){.database_folder = options->database_folder, .verbose = options->verbose},
        &error);
    if (!loader)
        return console_fail(error);

    g_autoptr(Merger) merger = merger_new();
    g_autoptr(Report) unread = report_new();
    const char *const everything[] = {".", NULL};
    g_autoptr(GPtrArray) files =
        find_source_files(*options->operands ? (const char *const *)options->operands : everything, unread);
    merger_add(merger, unread, 0);
    FOR_EACH(const char *, path, files) {
        g_autoptr(Unit) unit =
            loader_load(loader, &(struct load_request){.path = path,
                                                       .flags = (const char *const *)options->flags,
                                                       .strict = options->strict});
        g_autoptr(Report) part = report_new();
        analyse_unit(unit,
                     &(struct analysis_options){.optional_rules = (const char *const *)options->enabled,
                                                .with_fixes = format->shows_fixes},
                     part);
        drop_disabled(part, options);
        merger_add(merger, part, path_at);
    }
    g_autoptr(Report) report = merger_finish(merger);

    g_autofree char *here = real_path(".");
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Texts) texts = texts_new(NULL);
    format->write(&(struct output){text, here, texts, wants_colour(STDOUT_FILENO), options->strict}, report);
    enum exit_code code = console_print(text, report->findings->len > 0 ? EXIT_FINDINGS : EXIT_CLEAN);
    if (print_incomplete(report, options))
        code = EXIT_TROUBLE;
    print_summary(report, &(struct tally){.files = files->len}, options);
    return code;
}
