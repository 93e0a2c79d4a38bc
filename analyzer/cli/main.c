#include "cli/commands.h"
#include "lsp/lsp.h"

static enum exit_code print(const char *text)
{
    g_autoptr(GString) copy = g_string_new(text);
    return console_print(copy, EXIT_CLEAN);
}

static enum exit_code serve_editor(const struct options *options)
{
    const struct overrides overrides = {(const char *const *)options->enabled,
                                        (const char *const *)options->disabled,
                                        (const char *const *)options->flags};
    return (enum exit_code)lsp_serve(
        &(struct lsp_options){(const char *const *)options->databases, overrides, options->verbose});
}

static enum exit_code dispatch(const struct options *options)
{
    if (options->help)
        return print(options->help);
    if (options->version)
        return print("corolint " COROLINT_VERSION "\n");
    switch (options->command) {
    case COMMAND_INIT:
        return command_init(options);
    case COMMAND_COVERAGE:
        return command_coverage(options);
    case COMMAND_RULES:
        return command_rules(options);
    case COMMAND_EXPLAIN:
        return command_explain(options);
    case COMMAND_GRAPH:
        return command_graph(options);
    case COMMAND_LSP:
        return serve_editor(options);
    default:
        return command_check(options);
    }
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    console_prepare();
    g_set_prgname("corolint");
    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    return (int)(options_parse(&options, argv, &error) ? dispatch(&options) : console_fail(error));
}
