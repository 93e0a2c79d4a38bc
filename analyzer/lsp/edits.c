#include "lsp/edits.h"

#include "base/each.h"
#include "base/json_values.h"

enum { CONTINUATION_MASK = 0xC0, CONTINUATION_BITS = 0x80 };

static bool is_boundary(const char *text, uint32_t offset)
{
    return (text[offset] & CONTINUATION_MASK) != CONTINUATION_BITS &&
           !(offset > 0 && text[offset - 1] == '\r' && text[offset] == '\n');
}

/* Leaving out the ends that stay the same keeps the cursor and the marks in place. */
static struct hunk narrowed(struct hunk hunk, const char *old, const char *new)
{
    uint32_t room = MIN(hunk.old_end - hunk.old_begin, hunk.new_end - hunk.new_begin);
    uint32_t head = 0, tail = 0;
    while (head < room && old[hunk.old_begin + head] == new[hunk.new_begin + head])
        head++;
    while (head > 0 && !(is_boundary(old, hunk.old_begin + head) && is_boundary(new, hunk.new_begin + head)))
        head--;
    while (head + tail < room && old[hunk.old_end - tail - 1] == new[hunk.new_end - tail - 1])
        tail++;
    while (tail > 0 && !(is_boundary(old, hunk.old_end - tail) && is_boundary(new, hunk.new_end - tail)))
        tail--;
    return (struct hunk){hunk.old_begin + head, hunk.old_end - tail, hunk.new_begin + head,
                         hunk.new_end - tail};
}

static json_t *text_edits(const struct change *change, bool is_open)
{
    json_t *edits = json_array();
    g_autoptr(GArray) hunks = change_hunks(change);
    for (guint i = 0; i < hunks->len; i++) {
        struct hunk hunk =
            narrowed(g_array_index(hunks, struct hunk, i), change->before->text, change->after->str);
        g_autofree char *text = g_strndup(change->after->str + hunk.new_begin, hunk.new_end - hunk.new_begin);
        json_t *range = view_range((struct view){change->before, is_open}, hunk.old_begin, hunk.old_end);
        json_array_append_new(edits, json_pack("{s:o, s:o}", "range", range, "newText", text_value(text)));
    }
    return edits;
}

json_t *workspace_edit(const struct workspace *workspace, const struct document *document,
                       const GPtrArray *changes, bool with_versions)
{
    json_t *files = with_versions ? json_array() : json_object();
    FOR_EACH(const struct change *, change, changes) {
        const char *path = change->before->path;
        g_autoptr(json_t) uri = workspace_uri(workspace, document, path);
        const struct document *open = workspace_find_uri(workspace, json_string_value(uri));
        json_t *edits = text_edits(change, open != NULL);
        if (with_versions)
            json_array_append_new(files,
                                  json_pack("{s:{s:O, s:o?}, s:o}", "textDocument", "uri", uri, "version",
                                            open ? json_integer(open->version) : NULL, "edits", edits));
        else
            json_object_set_new(files, json_string_value(uri), edits);
    }
    return json_pack("{s:o}", with_versions ? "documentChanges" : "changes", files);
}

static const char *line_ending(const struct source *source)
{
    const char *end = source->text + source_line(source, 1).end;
    return *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}

static bool continues_line_above(const struct source *source, uint32_t line)
{
    struct span above = source_line(source, line - 1);
    return line > 1 && above.end > above.begin && source->text[above.end - 1] == '\\';
}

struct change *suppression_change(const struct source *source, const char *rule, uint32_t line)
{
    uint32_t begin = source_line(source, line).begin;
    uint32_t indent = line > 0 ? (uint32_t)strspn(source->text + begin, " \t") : 0;
    /* Every C has block comments, and one can stand inside a macro's body, where a line of its own cannot. */
    bool is_inline = continues_line_above(source, line);
    bool is_block = is_inline || g_str_has_suffix(source->path, ".c") || g_str_has_suffix(source->path, ".h");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s corolint: %s[%s]%s", is_block ? "/*" : "//",
                    line > 0 ? "ignore" : "ignore-file", rule, is_block ? " */" : "");
    if (is_inline)
        g_string_append_c(text, ' ');
    else
        g_string_append_len(g_string_append(text, line_ending(source)), source->text + begin, indent);
    struct change *change = change_new(source_new(source->path, source->text, source->length));
    change_apply(change, &(struct edit){source->path, begin + indent, begin + indent, text->str}, 1);
    return change;
}
