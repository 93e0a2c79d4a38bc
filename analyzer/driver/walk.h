/* Finds the source files that the paths on a command line stand for. */
#pragma once

#include "driver/config.h"

/*
 * Real paths, sorted, each once. A named file is always taken, even if it is missing. A folder gives its
 * regular source files, less those that git ignores; one that cannot be listed is added to `unread`.
 * Links that `configs` (may be NULL) exclude are not followed; other excludes are left to the caller.
 */
GPtrArray *find_source_files(const char *const *paths, struct configs *configs, struct report *unread);

/* Copies of the paths in a set, ordered by their bytes. */
GPtrArray *sorted_paths(GHashTable *set);
