#include "lsp/hover.h"

#include "base/each.h"
#include "base/json_values.h"
#include "rules/rule.h"

struct hover {
    const struct document *document;
    uint32_t offset;
    bool in_markdown;
    GString *text;
    struct span span; /* of the first subject */
};

/* Words from the user's code must not turn into emphasis, links or HTML. */
static void add_words(struct hover *hover, const char *words)
{
    for (const char *at = words; *at; at++) {
        if (hover->in_markdown && strchr("\\`*_[]<>&~|#!", *at))
            g_string_append_c(hover->text, '\\');
        g_string_append_c(hover->text, *at);
    }
}

/* Opens a section if the location is under the cursor. */
static bool begin_section(struct hover *hover, struct location location)
{
    if (!g_str_equal(location.file, hover->document->source->path))
        return false;
    struct span span = document_follow(hover->document, location);
    if (!span.source || hover->offset < span.begin || hover->offset > span.end)
        return false;
    if (hover->span.source)
        g_string_append(hover->text, "\n\n---\n\n");
    else
        hover->span = span;
    return true;
}

static void explain(struct hover *hover, const struct finding *finding)
{
    const char *strong = hover->in_markdown ? "**" : "";
    g_string_append_printf(hover->text, "%s%s%s: ", strong, finding->rule, strong);
    add_words(hover, finding->message);
    if (*finding->help) {
        g_string_append_printf(hover->text, "\n\n%sHelp:%s ", strong, strong);
        add_words(hover, finding->help);
    }
    const struct rule *rule = rule_find(finding->rule);
    if (rule)
        g_string_append_printf(hover->text, "\n\n%s", rule->why);
    if (rule && rule->ignore_when)
        g_string_append_printf(hover->text, "\n\n%sWhen to ignore it:%s %s", strong, strong,
                               rule->ignore_when);
}

static void list_live(struct hover *hover, const struct coroutine_entry *coroutine, const GPtrArray *names)
{
    g_string_append_c(hover->text, '\'');
    add_words(hover, coroutine->name);
    g_string_append(hover->text, "' can suspend here. ");
    g_string_append(hover->text, names->len > 0 ? "Live across it: " : "No local is live across it");
    const char *quote = hover->in_markdown ? "`" : "'";
    FOR_EACH(const char *, name, names)
        g_string_append_printf(hover->text, "%s%s%s%s", name_at > 0 ? ", " : "", quote, name, quote);
    g_string_append_c(hover->text, '.');
}

json_t *hover_at(const struct document *document, uint32_t offset, bool in_markdown)
{
    if (!document->report)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    struct hover hover = {document, offset, in_markdown, text, {0}};
    FOR_EACH(const struct finding *, finding, document->report->findings) {
        if (begin_section(&hover, finding->location))
            explain(&hover, finding);
    }
    FOR_EACH(const struct coroutine_entry *, coroutine, document->report->coroutines) {
        for (guint i = 0; i < coroutine->suspensions->len; i++) {
            const struct suspension_entry *entry =
                &g_array_index(coroutine->suspensions, struct suspension_entry, i);
            if (begin_section(&hover, entry->location))
                list_live(&hover, coroutine, entry->live_names);
        }
    }
    if (!hover.span.source)
        return NULL;
    return json_pack("{s:{s:s, s:o}, s:o}", "contents", "kind", in_markdown ? "markdown" : "plaintext",
                     "value", text_value(text->str), "range",
                     view_range(document_view(document), hover.span.begin, hover.span.end));
}
