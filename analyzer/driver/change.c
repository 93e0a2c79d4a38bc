#include "driver/change.h"

static const uint32_t inserted = UINT32_MAX;

struct change *change_new(struct source *before)
{
    struct change *change = g_new(struct change, 1);
    change->before = before;
    change->after = g_string_new_len(before->text, before->length);
    change->origins = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), before->length + 1);
    for (uint32_t offset = 0; offset < before->length; offset++)
        g_array_append_val(change->origins, offset);
    return change;
}

void change_free(struct change *change)
{
    source_free(change->before);
    g_string_free(change->after, TRUE);
    g_array_unref(change->origins);
    g_free(change);
}

GString *change_preview(const struct change *change, const struct edit *edits, size_t count)
{
    GString *text = g_string_sized_new(change->after->len);
    uint32_t done = 0;
    for (size_t i = 0; i < count; i++) {
        g_string_append_len(text, change->after->str + done, edits[i].begin - done);
        g_string_append(text, edits[i].text);
        done = edits[i].end;
    }
    return g_string_append(text, change->after->str + done);
}

void change_apply(struct change *change, const struct edit *edits, size_t count)
{
    GString *text = change_preview(change, edits, count);
    GArray *origins = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), (guint)text->len + 1);
    const uint32_t *old = &g_array_index(change->origins, uint32_t, 0);
    uint32_t done = 0;
    for (size_t i = 0; i < count; i++) {
        g_array_append_vals(origins, old + done, edits[i].begin - done);
        for (const char *byte = edits[i].text; *byte; byte++)
            g_array_append_val(origins, inserted);
        done = edits[i].end;
    }
    g_array_append_vals(origins, old + done, change->origins->len - done);
    g_string_free(change->after, TRUE);
    g_array_unref(change->origins);
    change->after = text;
    change->origins = origins;
}

static uint32_t line_length(const char *line)
{
    const char *end = line + strcspn(line, "\n");
    return (uint32_t)(end - line) + (*end == '\n');
}

static bool starts_line(const char *text, uint32_t offset)
{
    return offset == 0 || text[offset - 1] == '\n';
}

static bool same_line(const char *a, const char *b)
{
    uint32_t length = line_length(a);
    return length == line_length(b) && memcmp(a, b, length) == 0;
}

static uint32_t line_before(const char *text, uint32_t end)
{
    uint32_t start = end - 1;
    while (!starts_line(text, start))
        start--;
    return start;
}

/* An edit may have put back the lines that it took. */
static void add_trimmed(GArray *hunks, struct hunk hunk, const char *old, const char *new)
{
    while (hunk.old_begin < hunk.old_end && hunk.new_begin < hunk.new_end &&
           same_line(old + hunk.old_begin, new + hunk.new_begin)) {
        hunk.old_begin += line_length(old + hunk.old_begin);
        hunk.new_begin += line_length(new + hunk.new_begin);
    }
    while (hunk.old_begin < hunk.old_end && hunk.new_begin < hunk.new_end &&
           same_line(old + line_before(old, hunk.old_end), new + line_before(new, hunk.new_end))) {
        hunk.old_end = line_before(old, hunk.old_end);
        hunk.new_end = line_before(new, hunk.new_end);
    }
    if (hunk.old_begin < hunk.old_end || hunk.new_begin < hunk.new_end)
        g_array_append_val(hunks, hunk);
}

GArray *change_hunks(const struct change *change)
{
    const char *old = change->before->text;
    const char *new = change->after->str;
    GArray *hunks = g_array_new(FALSE, FALSE, sizeof(struct hunk));
    uint32_t old_done = 0, new_done = 0;
    for (uint32_t at = 0; new[at]; at += line_length(new + at)) {
        uint32_t origin = g_array_index(change->origins, uint32_t, at);
        if (origin == inserted || !starts_line(old, origin) || !same_line(old + origin, new + at))
            continue;
        add_trimmed(hunks, (struct hunk){old_done, origin, new_done, at}, old, new);
        old_done = origin + line_length(old + origin);
        new_done = at + line_length(new + at);
    }
    add_trimmed(hunks,
                (struct hunk){old_done, change->before->length, new_done, (uint32_t)change->after->len}, old,
                new);
    return hunks;
}
