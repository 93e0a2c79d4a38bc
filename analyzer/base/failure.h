/* Errors that are only ever shown to the user. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets the error to a message that gives cause and remedy. */
void set_failure(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same, as a false value to return. */
#define FAIL(error, ...) (set_failure(error, __VA_ARGS__), false)

/* "did you mean 'x'?", for the one of `names` (ending with NULL) that is spelled most like `word`. */
char *suggest_name(const char *word, const char *const *names);
