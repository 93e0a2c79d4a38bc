/* Reads a compiler's command line, and keeps what affects parsing. */
#pragma once

#include "project/flags.h"

/* Splits it as a shell does, but keeps the backslashes of Windows paths. NULL if it is empty or a quote is
 * open. */
GStrv split_command_line(const char *line);

/* Relative paths start from `folder`. */
void flags_add_arguments(struct flags *flags, const char *const *arguments, const char *folder);
/* The same for a whole command, whose compiler may imply a target and a language. */
void flags_add_command(struct flags *flags, const char *const *command, const char *folder);
