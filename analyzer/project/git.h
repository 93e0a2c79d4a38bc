/* Runs git and reads its answers. */
#pragma once

#include <glib.h>

/* What git prints when run in `folder` with `input`. The error carries git's own words. */
GBytes *git_run(const char *folder, const char *const *arguments, const char *input, GError **error);
#define GIT_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* An answer of one line, without its ending. */
char *git_line(const char *folder, const char *const *arguments, GError **error);

/* An answer to -z, split into its fields. */
GPtrArray *git_fields(const char *folder, const char *const *arguments, GError **error);
