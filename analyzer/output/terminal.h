/* Text for a terminal or a log: colours, and users' text made harmless. */
#pragma once

#include "base/printable.h"
#include "output/format.h"

enum style { STYLE_PLAIN, STYLE_STRONG, STYLE_ERROR, STYLE_WARNING, STYLE_NOTE, STYLE_MARGIN };

enum style severity_style(enum severity severity);
bool wants_colour(int descriptor);

/* Appends formatted text that stays on one line, whatever the arguments hold. */
void paint(struct output *output, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void end_line(struct output *output);
