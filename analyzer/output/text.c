/* The format for people: each finding with excerpts of the code that it is about. */
#include "base/each.h"
#include "output/excerpt.h"
#include "project/paths.h"

#include <stdio.h>

static GArray *marks_of(const struct finding *finding)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(struct mark));
    struct mark primary = {finding->location, finding->label, '^', severity_style(finding->severity)};
    g_array_append_val(marks, primary);
    for (guint i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        struct mark secondary = {note->location, note->message, '-', STYLE_MARGIN};
        g_array_append_val(marks, secondary);
    }
    return marks;
}

static int margin_for(const GArray *marks)
{
    uint32_t last = 0;
    for (guint i = 0; i < marks->len; i++)
        last = MAX(last, g_array_index(marks, struct mark, i).location.begin.line);
    return snprintf(NULL, 0, "%u", last);
}

static int compare_marks(const void *left, const void *right)
{
    struct position a = ((const struct mark *)left)->location.begin;
    struct position b = ((const struct mark *)right)->location.begin;
    if (a.line != b.line)
        return a.line < b.line ? -1 : 1;
    return (a.column > b.column) - (a.column < b.column);
}

/* Moves the marks that lie in `file` to an array of their own, ordered by position. */
static GArray *take_marks_in(GArray *marks, const char *file)
{
    GArray *taken = g_array_new(FALSE, FALSE, sizeof(struct mark));
    guint left = 0;
    for (guint i = 0; i < marks->len; i++) {
        struct mark mark = g_array_index(marks, struct mark, i);
        if (g_str_equal(mark.location.file, file))
            g_array_append_val(taken, mark);
        else
            g_array_index(marks, struct mark, left++) = mark;
    }
    g_array_set_size(marks, left);
    g_array_sort(taken, compare_marks);
    return taken;
}

static void write_remark(struct output *output, int margin, const char *kind, const char *text)
{
    paint(output, STYLE_MARGIN, "%*s = ", margin, "");
    paint(output, STYLE_STRONG, "%s", kind);
    paint(output, STYLE_PLAIN, ": %s", text);
    end_line(output);
}

static void write_labels_alone(struct output *output, const GArray *marks, int margin)
{
    for (guint i = 0; i < marks->len; i++) {
        const struct mark *mark = &g_array_index(marks, struct mark, i);
        if (!mark->label)
            continue;
        g_autofree char *text = g_strdup_printf("line %u: %s", mark->location.begin.line, mark->label);
        write_remark(output, margin, "note", text);
    }
}

static void write_first_file(struct output *output, GArray *marks, const char *arrow, int margin)
{
    struct location first = g_array_index(marks, struct mark, 0).location;
    paint(output, STYLE_MARGIN, "%*s%s ", margin, "", arrow);
    paint(output, STYLE_PLAIN, "%s:%u:%u", path_shorten(output->folder, first.file), first.begin.line,
          first.begin.column);
    end_line(output);

    g_autoptr(GArray) taken = take_marks_in(marks, first.file);
    const struct source *source = texts_get(output->texts, first.file);
    if (source) {
        write_excerpt(output, source, taken, margin);
        write_empty_margin(output, margin);
    } else {
        write_labels_alone(output, taken, margin);
    }
}

static void write_finding(struct output *output, const struct finding *finding)
{
    paint(output, severity_style(finding->severity), "%s[%s]", severity_name(finding->severity),
          finding->rule);
    paint(output, STYLE_STRONG, ": %s", finding->message);
    end_line(output);

    g_autoptr(GArray) marks = marks_of(finding);
    int margin = margin_for(marks);
    for (const char *arrow = "-->"; marks->len > 0; arrow = ":::")
        write_first_file(output, marks, arrow, margin);
    if (*finding->help)
        write_remark(output, margin, "help", finding->help);
    end_line(output);
}

void write_text(struct output *output, const struct report *report)
{
    FOR_EACH(const struct finding *, finding, report->findings)
        write_finding(output, finding);
}
