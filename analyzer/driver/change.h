/* A file's text before and after edits. */
#pragma once

#include "report/report.h"

struct change {
    struct source *before;
    GString *after;
    GArray *origins; /* uint32_t: for each byte of `after`, where it stood in `before` */
};

/* Whole lines that differ, as bytes of each text. */
struct hunk {
    uint32_t old_begin, old_end, new_begin, new_end;
};

/* Takes the source. */
struct change *change_new(struct source *before);
void change_free(struct change *change);

/* `after` with the edits made. They must be in order, apart and within it. */
GString *change_preview(const struct change *change, const struct edit *edits, size_t count);
void change_apply(struct change *change, const struct edit *edits, size_t count);

/* struct hunk, in order. Only LF ends a line here, as for patch. */
GArray *change_hunks(const struct change *change);
