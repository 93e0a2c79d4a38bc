#include "lsp/view.h"

enum { FIRST_SURROGATE_PAIR = 0x10000 };

static struct span line_at(struct view view, uint32_t line)
{
    struct span span = source_line(view.source, line);
    if (line == 1 && view.is_from_editor)
        span.begin = 0;
    return span;
}

/* Steps over a character and gives its units. A byte that is not UTF-8 is one. */
static uint32_t step(const struct source *source, uint32_t *offset)
{
    const char *at = source->text + *offset;
    gunichar character = g_utf8_get_char_validated(at, source->length - *offset);
    bool is_valid = g_unichar_validate(character);
    *offset += is_valid ? (uint32_t)(g_utf8_next_char(at) - at) : 1;
    return is_valid && character >= FIRST_SURROGATE_PAIR ? 2 : 1;
}

bool view_offset(struct view view, json_t *position, uint32_t *offset)
{
    json_int_t line, units;
    if (json_unpack(position, "{s:I, s:I}", "line", &line, "character", &units) != 0 || line < 0 || units < 0)
        return false;
    *offset = view.source->length;
    if (line >= source_line_count(view.source))
        return true;
    struct span span = line_at(view, (uint32_t)line + 1);
    for (*offset = span.begin; units > 0 && *offset < span.end;)
        units -= step(view.source, offset);
    return true;
}

bool view_span(struct view view, json_t *range, struct span *span)
{
    uint32_t start, end;
    if (!view_offset(view, json_at(range, "start"), &start) ||
        !view_offset(view, json_at(range, "end"), &end))
        return false;
    *span = (struct span){view.source, MIN(start, end), MAX(start, end)};
    return true;
}

static json_t *position_at(struct view view, uint32_t offset)
{
    uint32_t line = source_position(view.source, offset).line;
    struct span span = line_at(view, line);
    json_int_t units = 0;
    for (uint32_t at = span.begin; at < MIN(offset, span.end);)
        units += step(view.source, &at);
    return json_pack("{s:I, s:I}", "line", (json_int_t)line - 1, "character", units);
}

json_t *view_range(struct view view, uint32_t begin, uint32_t end)
{
    return json_pack("{s:o, s:o}", "start", position_at(view, begin), "end", position_at(view, end));
}

struct span view_locate(struct view view, struct location location)
{
    uint32_t begin = source_offset(view.source, location.begin);
    return (struct span){view.source, begin, MAX(begin, source_offset(view.source, location.end))};
}
