/* Source lines with parts of them underlined. */
#pragma once

#include "output/terminal.h"

struct mark {
    struct location location;
    const char *label; /* may be NULL */
    char underline;
    enum style style;
};

/* `marks` lie in `source` and are ordered by position. `margin` is the width of the line numbers. */
void write_excerpt(struct output *output, const struct source *source, const GArray *marks, int margin);

/* A line that holds only the margin's bar. */
void write_empty_margin(struct output *output, int margin);
