/* Shows any bytes as text that cannot steer a terminal or break a line. */
#pragma once

#include <glib.h>

/* Appends the character at `*at`, or an escape for it, and moves on. Gives its width on a terminal. */
guint append_character(GString *out, const char **at);
void append_printable(GString *out, const char *text);
void append_printable_line(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
