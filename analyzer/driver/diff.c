#include "driver/diff.h"

#include "base/each.h"
#include "project/paths.h"

enum { CONTEXT_LINES = 3 };

char *diff_base_folder(const GPtrArray *changes, const char *folder)
{
    char *base = g_strdup(folder);
    FOR_EACH(const struct change *, change, changes) {
        while (!path_below(base, change->before->path)) {
            g_autofree char *child = base;
            base = g_path_get_dirname(child);
        }
    }
    return base;
}

/* Both tools read C's quoting, and need a tab to tell where a name with spaces ends. */
static void write_name(GString *out, const char *mark, const char *side, const char *path)
{
    bool is_plain = true;
    for (const char *at = path; *at; at++)
        is_plain = is_plain && !g_ascii_iscntrl(*at) && *at != '"' && *at != '\\';
    g_autofree char *escaped = g_strescape(path, NULL);
    if (is_plain && !g_str_has_suffix(path, " "))
        g_string_append_printf(out, "%s %s/%s%s\n", mark, side, path, strchr(path, ' ') ? "\t" : "");
    else
        g_string_append_printf(out, "%s \"%s/%s\"\n", mark, side, escaped);
}

static uint32_t next_line(const char *text, uint32_t offset)
{
    const char *end = text + offset + strcspn(text + offset, "\n");
    return (uint32_t)(end - text) + (*end == '\n');
}

static uint32_t lines_forward(const char *text, uint32_t offset, int count)
{
    while (count-- > 0)
        offset = next_line(text, offset);
    return offset;
}

static uint32_t lines_back(const char *text, uint32_t offset, int count)
{
    for (; count > 0 && offset > 0; count--) {
        offset--;
        while (offset > 0 && text[offset - 1] != '\n')
            offset--;
    }
    return offset;
}

static uint32_t count_lines(const char *text, uint32_t begin, uint32_t end)
{
    uint32_t count = 0;
    for (; begin < end; begin = next_line(text, begin))
        count++;
    return count;
}

static void write_lines(GString *out, char mark, const char *text, uint32_t begin, uint32_t end)
{
    for (uint32_t next; begin < end; begin = next) {
        next = next_line(text, begin);
        g_string_append_c(out, mark);
        g_string_append_len(out, text + begin, next - begin);
        if (text[next - 1] != '\n')
            g_string_append(out, "\n\\ No newline at end of file\n");
    }
}

/* Counts the lines of a text once, from start to end. */
struct line_counter {
    const char *text;
    uint32_t offset, lines;
};

static void write_range(GString *out, char mark, struct line_counter *counter, uint32_t begin, uint32_t end)
{
    counter->lines += count_lines(counter->text, counter->offset, begin);
    counter->offset = begin;
    uint32_t count = count_lines(counter->text, begin, end);
    g_string_append_printf(out, " %c%u,%u", mark, counter->lines + (count > 0), count);
}

/* Hunks whose context would meet stand under one heading. */
static void write_group(GString *out, struct line_counter *old, struct line_counter *new,
                        const struct hunk *first, const struct hunk *last)
{
    uint32_t begin = lines_back(old->text, first->old_begin, CONTEXT_LINES);
    uint32_t end = lines_forward(old->text, last->old_end, CONTEXT_LINES);
    g_string_append(out, "@@");
    write_range(out, '-', old, begin, end);
    write_range(out, '+', new, first->new_begin - (first->old_begin - begin),
                last->new_end + (end - last->old_end));
    g_string_append(out, " @@\n");
    for (const struct hunk *hunk = first; hunk <= last; hunk++) {
        write_lines(out, ' ', old->text, begin, hunk->old_begin);
        write_lines(out, '-', old->text, hunk->old_begin, hunk->old_end);
        write_lines(out, '+', new->text, hunk->new_begin, hunk->new_end);
        begin = hunk->old_end;
    }
    write_lines(out, ' ', old->text, begin, end);
}

static void write_hunks(GString *out, const struct change *change)
{
    g_autoptr(GArray) hunks = change_hunks(change);
    struct line_counter old = {.text = change->before->text};
    struct line_counter new = {.text = change->after->str};
    for (guint first = 0, i = 0; i < hunks->len; i++) {
        const struct hunk *hunk = &g_array_index(hunks, struct hunk, i);
        if (i + 1 < hunks->len &&
            hunk[1].old_begin <= lines_forward(old.text, hunk->old_end, 2 * CONTEXT_LINES))
            continue;
        write_group(out, &old, &new, &g_array_index(hunks, struct hunk, first), hunk);
        first = i + 1;
    }
}

void diff_write(GString *out, const GPtrArray *changes, const char *base_folder)
{
    FOR_EACH(const struct change *, change, changes) {
        const char *path = path_shorten(base_folder, change->before->path);
        write_name(out, "---", "a", path);
        write_name(out, "+++", "b", path);
        write_hunks(out, change);
    }
}
