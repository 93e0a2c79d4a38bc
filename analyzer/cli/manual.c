/* The commands that describe the rules. */
#include "base/failure.h"
#include "base/json_values.h"
#include "cli/commands.h"
#include "output/format.h"
#include "output/rule_page.h"

#include <errno.h>

enum { FOLDER_MODE = 0777 };

static bool wants(const struct options *options, const char *format)
{
    return g_str_equal(options->format ? options->format : "text", format);
}

static enum exit_code refuse_format(const struct options *options)
{
    console_say("error: rules are described as text, markdown or json, not as '%s'", options->format);
    return EXIT_TROUBLE;
}

static enum exit_code print_owned(char *text)
{
    g_autoptr(GString) copy = g_string_new(text);
    g_free(text);
    return console_print(copy, EXIT_CLEAN);
}

static enum exit_code print_json(json_t *document)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_document(text, document);
    return console_print(text, EXIT_CLEAN);
}

static json_t *rule_value(const struct rule *rule)
{
    return json_pack("{s:s, s:s, s:b, s:s, s:s, s:s, s:s, s:s}", "id", rule->id, "severity",
                     severity_name(rule->severity), "default", !rule->off_by_default, "summary",
                     rule->summary, "why", rule->why, "ignore_when", rule->ignore_when, "bad",
                     rule->example.bad, "good", rule->example.good);
}

static bool write_page(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.md", folder, name);
    return g_file_set_contents(path, text, -1, error);
}

static bool write_pages(const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, FOLDER_MODE) != 0)
        return FAIL(error, "cannot make the folder '%s': %s", folder, g_strerror(errno));
    for (const struct rule *const *rule = all_rules; *rule; rule++) {
        g_autofree char *page = rule_page(*rule);
        if (!write_page(folder, (*rule)->id, page, error))
            return false;
    }
    g_autofree char *index = rule_index_page();
    return write_page(folder, "README", index, error);
}

enum exit_code command_rules(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    if (options->pages_folder)
        return write_pages(options->pages_folder, &error) ? EXIT_CLEAN : console_fail(error);
    if (wants(options, "text"))
        return print_owned(rule_list());
    if (wants(options, "markdown"))
        return print_owned(rule_index_page());
    if (!wants(options, "json"))
        return refuse_format(options);
    json_t *rules = json_array();
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        json_array_append_new(rules, rule_value(*rule));
    return print_json(rules);
}

/* It stands where a rule's id does, in logs and editors. */
static enum exit_code explain_incomplete(const struct options *options)
{
    static const char summary[] = "Code could not be read, so no rule has checked it.";
    static const char why[] =
        "This is no rule, and no comment or option turns it off. An unread coroutine gives exit 2, since it may\n"
        "hold any fault. Other unread code is a warning, unless you give --strict.\n\n"
        "Each message gives the cause and its remedy. `corolint coverage` lists what was read, and ranks the\n"
        "remedies by the coroutines that they gain. `corolint --verbose FILE` shows the flags that were used.";
    static const char ignore_when[] =
        "You cannot give the missing flags or headers yet. A baseline, from `corolint init` or --write-baseline,\n"
        "accepts unread code until it is edited. Put code that is not yours under `excludes` in .corolint.yaml.";
    if (wants(options, "json"))
        return print_json(json_pack("{s:s, s:s, s:s, s:s}", "id", "incomplete", "summary", summary, "why",
                                    why, "ignore_when", ignore_when));
    if (!wants(options, "text") && !wants(options, "markdown"))
        return refuse_format(options);
    bool is_text = wants(options, "text");
    return print_owned(
        g_strdup_printf("%s%s\n\n%s\n\n%s\n%s\n", is_text ? "incomplete: " : "# incomplete\n\n", summary, why,
                        is_text ? "When to accept it:" : "## When to accept it\n", ignore_when));
}

enum exit_code command_explain(const struct options *options)
{
    if (g_str_equal(options->operands[0], "incomplete"))
        return explain_incomplete(options);
    const struct rule *rule = rule_find(options->operands[0]);
    if (!rule) {
        g_autofree char *complaint = describe_unknown_rule(options->operands[0]);
        console_say("error: %s", complaint);
        return EXIT_TROUBLE;
    }
    if (wants(options, "text"))
        return print_owned(rule_explanation(rule));
    if (wants(options, "markdown"))
        return print_owned(rule_page(rule));
    return wants(options, "json") ? print_json(rule_value(rule)) : refuse_format(options);
}
