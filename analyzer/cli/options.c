#include "cli/options.h"

#include "base/failure.h"
#include "output/format.h"
#include "rules/rule.h"

#include <string.h>

enum { MOST_JOBS = 1024 };

static const char *const command_names[] = {
    [COMMAND_CHECK] = "",      [COMMAND_INIT] = "init",       [COMMAND_COVERAGE] = "coverage",
    [COMMAND_RULES] = "rules", [COMMAND_EXPLAIN] = "explain", [COMMAND_GRAPH] = "graph",
    [COMMAND_LSP] = "lsp"};

static const char summary[] =
    "Checks stackless coroutines in C, C++ and SafeC. A PATH is a file or a folder; the default is '.'.\n"
    "\n"
    "Commands:\n"
    "  corolint init             Write a config and a baseline, so that only new faults fail\n"
    "  corolint coverage [PATH]  Say how each coroutine was read, and what would gain the most\n"
    "  corolint rules            List the rules\n"
    "  corolint explain RULE     Say what a rule reports and why, with examples\n"
    "  corolint graph FILE       Draw each coroutine's states (--format graphviz or mermaid)\n"
    "  corolint lsp              Serve an editor over stdio";

static const char epilogue[] = "Exit status:\n"
                               "  0  no findings\n"
                               "  1  findings\n"
                               "  2  bad usage, or a coroutine could not be analysed\n";

/* Values as typed, before they are checked. */
struct typed {
    char *jobs, *shard;
    gboolean help, stdio;
};

/* Values are read as file names, which GLib passes on byte for byte whatever the locale. */
#define VALUE(name, letter, target, placeholder, text) \
    {name, letter, 0, G_OPTION_ARG_FILENAME, (void *)(target), text, placeholder}
#define VALUES(name, letter, target, placeholder, text) \
    {name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)(target), text, placeholder}
#define SWITCH(name, letter, target, text) {name, letter, 0, G_OPTION_ARG_NONE, target, text, NULL}

static GOptionContext *describe_options(struct options *options, struct typed *typed)
{
    const GOptionEntry entries[] = {
        VALUES("database", 'p', &options->databases, "DIR",
               "Folder of compile_commands.json; may be repeated"),
        VALUE("format", 0, &options->format, "F", "text (default), gcc, json, sarif, github or gitlab"),
        VALUES("enable", 0, &options->enabled, "RULES", "Turn rules on (ids, separated by commas)"),
        VALUES("disable", 0, &options->disabled, "RULES", "Turn rules off"),
        SWITCH("strict", 0, &options->strict, "Fail on any unread code, also outside coroutines"),
        VALUE("baseline", 0, &options->baseline, "FILE", "Report only findings that FILE does not list"),
        VALUE("write-baseline", 0, &options->new_baseline, "FILE", "List the present findings in FILE"),
        VALUE("since", 0, &options->since, "REV", "Report only findings that git's revision REV lacks"),
        SWITCH("staged", 0, &options->staged, "Check what is staged in git, not the work tree"),
        VALUE("shard", 0, &typed->shard, "K/N", "Check the Kth of N parts of the files"),
        SWITCH("fix", 0, &options->fix, "Apply the safe fixes"),
        SWITCH("diff", 0, &options->diff, "Print the fixes as a patch, and change nothing"),
        SWITCH("unsafe-fixes", 0, &options->unsafe_fixes, "Let --fix and --diff use unsafe fixes too"),
        VALUE("jobs", 'j', &typed->jobs, "N", "Check N files at once (default: one per processor)"),
        SWITCH("no-cache", 0, &options->no_cache, "Neither read nor write the cache"),
        VALUE("write-pages", 0, &options->pages_folder, "DIR", "With 'rules': write their Markdown pages"),
        SWITCH("verbose", 'v', &options->verbose, "Say which configs and flags are used, and why"),
        SWITCH("version", 0, &options->version, "Print the version"),
        SWITCH("help", 'h', &typed->help, "Print this text"),
        /* Editors' clients add it to a server's command unasked. */
        {"stdio", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &typed->stdio, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    GOptionContext *context = g_option_context_new("[PATH...] [-- compiler flags]");
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, epilogue);
    g_option_context_add_main_entries(context, entries, NULL);
    return context;
}

static bool takes_any_text(const char *option)
{
    static const char *const taking_any_text[] = {"-p",      "--database",       "--baseline",
                                                  "--since", "--write-baseline", NULL};
    return g_strv_contains(taking_any_text, option);
}

/* Takes off the compiler's flags, and parts -j4 and -pbuild in two, which GLib does not do. */
static GStrv own_arguments(char **argv, struct options *options)
{
    g_autoptr(GStrvBuilder) own = g_strv_builder_new();
    g_strv_builder_add(own, "corolint");
    char **at = *argv ? argv + 1 : argv;
    for (; *at && !g_str_equal(*at, "--"); at++) {
        const char *word = *at;
        bool is_joined = (g_str_has_prefix(word, "-j") || g_str_has_prefix(word, "-p")) && word[2] != '\0';
        if (is_joined && !takes_any_text(at[-1]))
            g_strv_builder_add_many(own, word[1] == 'j' ? "-j" : "-p", word + (word[2] == '=' ? 3 : 2), NULL);
        else
            g_strv_builder_add(own, word);
    }
    options->flags = g_strdupv(*at ? at + 1 : at);
    return g_strv_builder_end(own);
}

static void take_command(struct options *options, char **words)
{
    for (enum command command = COMMAND_INIT; *words && command <= COMMAND_LSP; command++) {
        if (g_str_equal(*words, command_names[command]))
            options->command = command;
    }
    options->operands = g_strdupv(options->command == COMMAND_CHECK ? words : words + 1);
}

/* Replaces a list of comma-separated lists with the ids in them. */
static bool split_rule_ids(GStrv *lists, GError **error)
{
    g_autofree char *joined = *lists ? g_strjoinv(",", *lists) : g_strdup("");
    g_auto(GStrv) ids = g_strsplit_set(joined, ", ", -1);
    g_autoptr(GStrvBuilder) known = g_strv_builder_new();
    for (char **id = ids; *id; id++) {
        if (rule_find(*id)) {
            g_strv_builder_add(known, *id);
        } else if (**id) {
            g_autofree char *complaint = describe_unknown_rule(*id);
            return FAIL(error, "%s", complaint);
        }
    }
    g_strfreev(*lists);
    *lists = g_strv_builder_end(known);
    return true;
}

static bool read_number(const char *text, guint most, guint *number)
{
    guint64 value = 0;
    bool is_valid = g_ascii_string_to_unsigned(text, 10, 1, most, &value, NULL);
    *number = (guint)value;
    return is_valid;
}

static bool read_numbers(struct options *options, const struct typed *typed, GError **error)
{
    if (typed->jobs && !read_number(typed->jobs, MOST_JOBS, &options->jobs))
        return FAIL(error, "-j takes a number from 1 to %d, not '%s'", MOST_JOBS, typed->jobs);
    g_auto(GStrv) parts = g_strsplit(typed->shard ? typed->shard : "1/1", "/", -1);
    if (g_strv_length(parts) != 2 || !read_number(parts[1], G_MAXINT, &options->shard_count) ||
        !read_number(parts[0], options->shard_count, &options->shard))
        return FAIL(error, "--shard takes K/N with K from 1 to N, such as 2/4, not '%s'", typed->shard);
    return true;
}

static bool check_operands(const struct options *options, GError **error)
{
    guint count = g_strv_length(options->operands);
    const char *name = command_names[options->command];
    if (options->command == COMMAND_EXPLAIN && count != 1)
        return FAIL(error, "'explain' takes one rule id; 'corolint rules' lists them");
    if (options->command == COMMAND_GRAPH && count != 1)
        return FAIL(error, "'graph' takes one file");
    if ((options->command == COMMAND_INIT || options->command == COMMAND_RULES ||
         options->command == COMMAND_LSP) &&
        count != 0)
        return FAIL(error, "'%s' takes no paths; to check a folder of that name, write ./%s", name, name);
    if (g_strv_contains((const char *const *)options->operands, ""))
        return FAIL(error, "an argument is empty; to check the current folder, write '.'");
    return true;
}

static bool changes_result(const struct options *options)
{
    return *options->flags || *options->enabled || *options->disabled || options->databases ||
           options->format || options->strict || options->shard_count > 1;
}

static bool check_combinations(const struct options *options, GError **error)
{
    bool fixes = options->fix || options->diff;
    for (char **id = options->enabled; *id; id++) {
        if (g_strv_contains((const char *const *)options->disabled, *id))
            return FAIL(error, "'%s' is given to both --enable and --disable; choose one", *id);
    }
    if (options->command != COMMAND_CHECK &&
        (fixes || options->baseline || options->new_baseline || options->since || options->staged))
        return FAIL(error, "'%s' takes no option about fixes, baselines or git; leave it out",
                    command_names[options->command]);
    if (options->command == COMMAND_INIT && changes_result(options))
        return FAIL(error,
                    "'init' records what a plain run finds, so it takes only -j, --no-cache and --verbose; "
                    "to check a folder of that name, write ./init");
    if (options->new_baseline && options->new_baseline[0] == '-')
        return FAIL(error,
                    "--write-baseline takes a file, not '%s'; write a name that starts with '-' as ./-name",
                    options->new_baseline);
    if (options->pages_folder && options->command != COMMAND_RULES)
        return FAIL(error, "--write-pages belongs to 'corolint rules'");
    if (options->unsafe_fixes && !fixes)
        return FAIL(error, "--unsafe-fixes does nothing alone; add --fix or --diff");
    if (options->diff && options->format && !g_str_equal(options->format, "text"))
        return FAIL(error, "--diff prints a patch in place of the findings; leave out --format");
    if (fixes && options->staged)
        return FAIL(error, "fixes apply to the work tree, which --staged does not read; leave one out");
    if (options->new_baseline && (fixes || options->baseline || options->since))
        return FAIL(error, "--write-baseline lists every present finding; "
                           "run it without --baseline, --since, --fix and --diff");
    return true;
}

static char *help_text(GOptionContext *context)
{
    g_autofree char *text = g_option_context_get_help(context, TRUE, NULL);
    GString *help = g_string_new(text);
    /* GLib's ellipsis is not ASCII. */
    g_string_replace(help, "[OPTION\u2026]", "[options]", 1);
    return g_string_free(help, FALSE);
}

bool options_parse(struct options *options, char **argv, GError **error)
{
    struct typed typed = {0};
    g_autoptr(GOptionContext) context = describe_options(options, &typed);
    g_auto(GStrv) words = own_arguments(argv, options);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause))
        return FAIL(error, "%s; 'corolint --help' lists the options", cause->message);
    take_command(options, words + 1);
    if (typed.help)
        options->help = help_text(context);

    bool is_valid = typed.help || options->version ||
                    (split_rule_ids(&options->enabled, error) && split_rule_ids(&options->disabled, error) &&
                     read_numbers(options, &typed, error) && check_operands(options, error) &&
                     check_combinations(options, error));
    g_free(typed.jobs);
    g_free(typed.shard);
    return is_valid;
}

void options_clear(struct options *options)
{
    g_strfreev(options->operands);
    g_strfreev(options->flags);
    g_strfreev(options->enabled);
    g_strfreev(options->disabled);
    g_strfreev(options->databases);
    g_free(options->format);
    g_free(options->baseline);
    g_free(options->new_baseline);
    g_free(options->since);
    g_free(options->pages_folder);
    g_free(options->help);
}

bool wants_fixes(const struct options *options)
{
    const struct format *format = options->format ? format_find(options->format, NULL) : NULL;
    return options->fix || options->diff || (format && format->lists_fixes);
}
