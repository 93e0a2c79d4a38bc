/* The command that draws a file's coroutines. */
#include "base/each.h"
#include "base/failure.h"
#include "cli/commands.h"
#include "cli/summary.h"
#include "cli/unread.h"
#include "driver/config.h"
#include "driver/merge.h"
#include "driver/run.h"
#include "driver/sift.h"

static bool read_format(const char *name, enum diagram_format *format, GError **error)
{
    *format = g_strcmp0(name, "mermaid") == 0 ? DIAGRAM_MERMAID : DIAGRAM_GRAPHVIZ;
    if (!name || g_strv_contains((const char *const[]){"graphviz", "dot", "mermaid", NULL}, name))
        return true;
    return FAIL(error, "a graph is drawn as graphviz or mermaid, not as '%s'", name);
}

/* A worker reads the file first, so that one which crashes or hangs libclang gets a message. */
static struct report *try_reading(const struct job *job, const struct options *options, GError **error)
{
    g_autoptr(Runner) runner = runner_new(
        &(struct runner_options){.loader.databases = (const char *const *)options->databases, .workers = 1},
        error);
    if (!runner)
        return NULL;
    struct report *report = runner_check(runner, job);
    /* Findings are not shown here, so the errors that they explain must be. */
    g_autoptr(GHashTable) all = g_hash_table_new(NULL, NULL);
    FOR_EACH(struct finding *, finding, report->findings)
        g_hash_table_add(all, finding);
    dismiss_findings(report, all);
    report_sort(report);
    return report;
}

static enum exit_code draw(const struct job *job, enum diagram_format format, const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Loader) loader =
        loader_new(&(struct loader_options){.databases = (const char *const *)options->databases,
                                            .verbose = options->verbose},
                   &error);
    if (!loader)
        return console_fail(error);
    g_autoptr(Unit) unit = loader_load(loader, &job->load);
    g_autoptr(GString) text = g_string_new(NULL);
    draw_unit(unit, &job->analysis, format, text);
    return console_print(text, EXIT_CLEAN);
}

enum exit_code command_graph(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    enum diagram_format format = DIAGRAM_GRAPHVIZ;
    if (!read_format(options->format, &format, &error))
        return console_fail(error);
    g_autofree char *path = real_path(options->operands[0]);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        console_say("error: 'graph' takes a file, and '%s' is a folder", options->operands[0]);
        return EXIT_TROUBLE;
    }
    g_autoptr(Configs) configs =
        configs_new(&(struct overrides){.flags = (const char *const *)options->flags}, NULL);
    const struct config *config = configs_find(configs, path, &error);
    if (!config)
        return console_fail(error);

    const struct job job = {.load = {.path = path,
                                     .flags = (const char *const *)config->flags,
                                     .strict = options->strict,
                                     .databases = (const char *const *)config->databases},
                            .analysis = config->analysis};
    g_autoptr(Report) report = try_reading(&job, options, &error);
    if (!report)
        return console_fail(error);
    bool has_coroutines = report->coroutines->len > 0;
    enum exit_code code =
        has_coroutines || report_is_whole(report) ? draw(&job, format, options) : EXIT_TROUBLE;
    if (print_incomplete(report, options))
        return EXIT_TROUBLE;
    if (!has_coroutines)
        console_say("%s holds no coroutine", options->operands[0]);
    return code;
}
