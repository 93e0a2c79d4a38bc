/* The command that draws a file's coroutines. */
#include "base/each.h"
#include "cli/commands.h"
#include "cli/summary.h"
#include "engine/load.h"
#include "project/config.h"
#include "project/failure.h"
#include "project/merge.h"
#include "project/sift.h"

static bool read_format(const char *name, enum diagram_format *format, GError **error)
{
    *format = g_strcmp0(name, "mermaid") == 0 ? DIAGRAM_MERMAID : DIAGRAM_GRAPHVIZ;
    if (!name || g_strv_contains((const char *const[]){"graphviz", "dot", "mermaid", NULL}, name))
        return true;
    return FAIL(error, "a graph is drawn as graphviz or mermaid, not as '%s'", name);
}

static enum exit_code draw(struct unit *unit, const struct config *config, enum diagram_format format,
                           const struct options *options)
{
    g_autoptr(Report) report = report_new();
    analyse_unit(unit, &config->analysis, report);
    /* Findings are not shown here, so the errors that they explain must be. */
    g_autoptr(GHashTable) all = g_hash_table_new(NULL, NULL);
    FOR_EACH(struct finding *, finding, report->findings)
        g_hash_table_add(all, finding);
    dismiss_findings(report, all);
    report_sort(report);

    g_autoptr(GString) text = g_string_new(NULL);
    draw_unit(unit, &config->analysis, format, text);
    enum exit_code code = console_print(text, EXIT_CLEAN);
    if (print_incomplete(report, options))
        return EXIT_TROUBLE;
    if (report->coroutines->len == 0)
        console_say("%s holds no coroutine", options->operands[0]);
    return code;
}

enum exit_code command_graph(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    enum diagram_format format = DIAGRAM_GRAPHVIZ;
    if (!read_format(options->format, &format, &error))
        return console_fail(error);
    g_autofree char *path = real_path(options->operands[0]);
    g_autoptr(Configs) configs =
        configs_new(&(struct overrides){.flags = (const char *const *)options->flags}, NULL);
    const struct config *config = configs_find(configs, path, &error);
    if (!config)
        return console_fail(error);
    g_autoptr(Loader) loader = loader_new(
        &(struct loader_options){.database_folder = options->database_folder, .verbose = options->verbose},
        &error);
    if (!loader)
        return console_fail(error);
    g_autoptr(Unit) unit = loader_load(
        loader, &(struct load_request){
                    .path = path, .flags = (const char *const *)config->flags, .strict = options->strict});
    return draw(unit, config, format, options);
}
