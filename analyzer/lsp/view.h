/* A text as the editor counts it: lines from 0, columns in UTF-16 units. */
#pragma once

#include "lsp/message.h"
#include "report/report.h"

struct view {
    const struct source *source;
    /* An editor hides the byte order mark of a file that it opens. One in the text that it sends is a column.
     */
    bool is_from_editor;
};

/* False unless it is a Position. One past the end of a line or of the text stands for that end. */
bool view_offset(struct view view, json_t *position, uint32_t *offset);
/* Likewise for a Range, whose ends come back in order. */
bool view_span(struct view view, json_t *range, struct span *span);

json_t *view_range(struct view view, uint32_t begin, uint32_t end);

/* The bytes that a report's location stands for. */
struct span view_locate(struct view view, struct location location);
