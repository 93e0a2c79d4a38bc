#include "output/rule_page.h"

#include "output/format.h"

#include <string.h>

enum { TEXT_WIDTH = 80 };

static const char *default_state(const struct rule *rule)
{
    return rule->off_by_default ? "off" : "on";
}

/* Breaks each line of the text between words. */
static void append_wrapped(GString *out, const char *text)
{
    size_t column = 0;
    while (*text) {
        size_t gap = strspn(text, " ");
        size_t length = gap + strcspn(text + gap, " \n");
        if (*text == '\n') {
            g_string_append_c(out, *text++);
            column = 0;
        } else if (column > 0 && column + length > TEXT_WIDTH) {
            g_string_append_c(out, '\n');
            text += gap;
            column = 0;
        } else {
            g_string_append_len(out, text, (gssize)length);
            text += length;
            column += length;
        }
    }
    g_string_append_c(out, '\n');
}

static char *without_final_newline(const char *text)
{
    return g_strchomp(g_strdup(text));
}

static void append_indented(GString *out, const char *heading, const char *code)
{
    g_autofree char *text = without_final_newline(code);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_string_append_printf(out, "\n%s\n\n", heading);
    for (char **line = lines; *line; line++)
        g_string_append_printf(out, "%s%s\n", **line ? "    " : "", *line);
}

char *rule_explanation(const struct rule *rule)
{
    g_autofree char *why = without_final_newline(rule->why);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%s (%s, %s by default)\n\n", rule->id, severity_name(rule->severity),
                    default_state(rule));
    append_wrapped(out, rule->summary);
    g_string_append_c(out, '\n');
    append_wrapped(out, why);
    append_indented(out, "Bad:", rule->example.bad);
    append_indented(out, "Good:", rule->example.good);
    g_string_append(out, "\nWhen to ignore:\n\n");
    append_wrapped(out, rule->ignore_when);
    g_string_append_printf(out, "\n    // corolint: ignore[%s] reason\n", rule->id);
    return g_string_free(out, FALSE);
}

char *rule_list(void)
{
    int width = 0;
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        width = MAX(width, (int)strlen((*rule)->id));
    GString *out = g_string_new(NULL);
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        g_string_append_printf(out, "%-*s  %-7s  %-3s  %s\n", width, (*rule)->id,
                               severity_name((*rule)->severity), default_state(*rule), (*rule)->summary);
    return g_string_free(out, FALSE);
}

static void append_fenced(GString *out, const char *heading, enum language language, const char *code)
{
    g_autofree char *text = without_final_newline(code);
    g_string_append_printf(out, "\n## %s%s\n\n```%s\n%s\n```\n", heading,
                           language == LANGUAGE_SAFEC ? " (SafeC)" : "",
                           language == LANGUAGE_CXX ? "cpp" : "c", text);
}

char *rule_page(const struct rule *rule)
{
    g_autofree char *why = without_final_newline(rule->why);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "# %s\n\n%s\n\nSeverity: %s. It is %s by default.\n\n## Why\n\n%s\n", rule->id,
                    rule->summary, severity_name(rule->severity), default_state(rule), why);
    append_fenced(out, "Bad", rule->example.language, rule->example.bad);
    append_fenced(out, "Good", rule->example.language, rule->example.good);
    g_string_append_printf(out, "\n## When to ignore\n\n%s\n\n```c\n// corolint: ignore[%s] reason\n```\n",
                           rule->ignore_when, rule->id);
    return g_string_free(out, FALSE);
}

char *rule_index_page(void)
{
    GString *out =
        g_string_new("# Rules\n\n"
                     "`corolint explain RULE` prints a rule's page in the terminal. These pages are "
                     "written from the records in `rules/`\nby `corolint rules --write-pages DIR`.\n\n"
                     "| Rule | Severity | Default | Reports |\n|---|---|---|---|\n");
    for (const struct rule *const *rule = all_rules; *rule; rule++) {
        g_autoptr(GString) summary = g_string_new((*rule)->summary);
        g_string_replace(summary, "|", "\\|", 0);
        g_string_append_printf(out, "| [%s](%s.md) | %s | %s | %s |\n", (*rule)->id, (*rule)->id,
                               severity_name((*rule)->severity), default_state(*rule), summary->str);
    }
    return g_string_free(out, FALSE);
}
