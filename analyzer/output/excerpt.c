#include "output/excerpt.h"

/* In characters: a longer line is cut down to the part around its mark. */
enum { WIDEST_LINE = 160, CONTEXT_BEFORE = 40, TAB_WIDTH = 4 };

static const char ellipsis[] = "...";

struct excerpt {
    struct output *output;
    const struct source *source;
    int margin;
};

void write_empty_margin(struct output *output, int margin)
{
    paint(output, STYLE_MARGIN, "%*s |", margin, "");
    end_line(output);
}

/* Appends the bytes as they are to be seen, and gives their width. */
static guint append_code(GString *out, const struct source *source, uint32_t begin, uint32_t end)
{
    guint width = 0;
    for (const char *at = source->text + begin; at < source->text + end;) {
        if (*at == '\t') {
            g_string_append_printf(out, "%*s", TAB_WIDTH, "");
            width += TAB_WIDTH;
            at++;
        } else {
            width += append_character(out, &at);
        }
    }
    return width;
}

static int width_of(const struct source *source, uint32_t begin, uint32_t end)
{
    g_autoptr(GString) unused = g_string_new(NULL);
    return (int)append_code(unused, source, begin, end);
}

static struct span shown_part(const struct source *source, struct position focus)
{
    uint32_t first = focus.column > WIDEST_LINE - CONTEXT_BEFORE ? focus.column - CONTEXT_BEFORE : 1;
    struct span line = source_line(source, focus.line);
    if (source_offset(source, (struct position){focus.line, 1 + WIDEST_LINE}) == line.end)
        return line;
    return (struct span){source, source_offset(source, (struct position){focus.line, first}),
                         source_offset(source, (struct position){focus.line, first + WIDEST_LINE})};
}

static void write_code(const struct excerpt *excerpt, uint32_t number, struct span part)
{
    GString *out = excerpt->output->text;
    struct span line = source_line(excerpt->source, number);
    paint(excerpt->output, STYLE_MARGIN, "%*u |", excerpt->margin, number);
    if (part.end > part.begin)
        g_string_append_printf(out, " %s", part.begin > line.begin ? ellipsis : "");
    append_code(out, excerpt->source, part.begin, part.end);
    if (part.end < line.end)
        g_string_append(out, ellipsis);
    end_line(excerpt->output);
}

static void write_underline(const struct excerpt *excerpt, const struct mark *mark, struct span part)
{
    const struct source *source = excerpt->source;
    uint32_t begin = CLAMP(source_offset(source, mark->location.begin), part.begin, part.end);
    uint32_t end = CLAMP(source_offset(source, mark->location.end), begin, part.end);
    int indent = width_of(source, part.begin, begin);
    if (part.begin > source_line(source, mark->location.begin.line).begin)
        indent += (int)sizeof ellipsis - 1;
    int width = width_of(source, begin, end);
    g_autofree char *underline = g_strnfill((gsize)MAX(width, 1), mark->underline);

    paint(excerpt->output, STYLE_MARGIN, "%*s |", excerpt->margin, "");
    paint(excerpt->output, STYLE_PLAIN, " %*s", indent, "");
    bool has_label = mark->label && *mark->label;
    paint(excerpt->output, mark->style, "%s%s%s", underline, has_label ? " " : "",
          has_label ? mark->label : "");
    end_line(excerpt->output);
}

/* A single line between two marked ones is shown, since dots would take as much room. */
static void write_gap(const struct excerpt *excerpt, uint32_t above, uint32_t below)
{
    if (below == above + 2) {
        write_code(excerpt, above + 1, shown_part(excerpt->source, (struct position){above + 1, 1}));
    } else if (below > above + 2) {
        paint(excerpt->output, STYLE_MARGIN, "%s", ellipsis);
        end_line(excerpt->output);
    }
}

void write_excerpt(struct output *output, const struct source *source, const GArray *marks, int margin)
{
    const struct excerpt excerpt = {output, source, margin};
    struct span shown = {0};
    uint32_t shown_line = 0;
    write_empty_margin(output, margin);
    for (guint i = 0; i < marks->len; i++) {
        const struct mark *mark = &g_array_index(marks, struct mark, i);
        uint32_t line = mark->location.begin.line;
        struct span part = shown_part(source, mark->location.begin);
        if (shown_line > 0)
            write_gap(&excerpt, shown_line, line);
        if (!span_equal(part, shown))
            write_code(&excerpt, line, part);
        write_underline(&excerpt, mark, part);
        shown = part;
        shown_line = line;
    }
}
