/* Runs git and reads its answers. An error carries git's own words. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define GIT_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* An answer of one line, without its ending. */
char *git_line(const char *folder, const char *const *arguments, GError **error);

/* An answer to -z, split into its fields. */
GPtrArray *git_fields(const char *folder, const char *const *arguments, GError **error);

/* Runs a command on another index file than the repository's own, or on that if `index` is NULL. */
bool git_with_index(const char *folder, const char *index, const char *const *arguments, GError **error);

/* The top of the work tree that holds `path`. */
char *git_top(const char *path, GError **error);

/* The hash of a revision that the user named. The error says how to get one that is missing. */
char *git_resolve(const char *root, const char *revision, GError **error);
