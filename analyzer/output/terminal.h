/* Text for a terminal or a log: colours, and users' text made harmless. */
#pragma once

#include "output/format.h"

enum style { STYLE_PLAIN, STYLE_STRONG, STYLE_ERROR, STYLE_WARNING, STYLE_NOTE, STYLE_MARGIN };

enum style severity_style(enum severity severity);
bool wants_colour(int descriptor);

/* Appends the character at `*at`, escaped if it could steer a terminal, and steps over it. Gives its width.
 */
guint append_character(GString *out, const char **at);
void append_printable(GString *out, const char *text);

/* Appends formatted text that stays on one line, whatever the arguments hold. */
void paint(struct output *output, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void end_line(struct output *output);
