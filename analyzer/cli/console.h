/* The program's two streams and its exit codes. */
#pragma once

#include <glib.h>

enum exit_code { EXIT_CLEAN = 0, EXIT_FINDINGS = 1, EXIT_TROUBLE = 2 };

/* Makes a closed or abandoned stream an error to handle, not a signal or a file opened in its place. */
void console_prepare(void);

/* Writes to stdout. Gives `code`, or EXIT_TROUBLE if the text was lost against the reader's will. */
enum exit_code console_print(const GString *text, enum exit_code code);

/* One line on stderr. */
void console_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Says what went wrong, and gives EXIT_TROUBLE. */
enum exit_code console_fail(const GError *error);
