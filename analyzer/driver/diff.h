/* Changes as a unified diff, for `git apply` or `patch -p1`. */
#pragma once

#include "driver/change.h"

/* `folder`, or its nearest ancestor that holds every changed file: neither tool follows "..". */
char *diff_base_folder(const GPtrArray *changes, const char *folder);

/* The diff applies in `base_folder`. It holds the files' own bytes, so escape it for a terminal. */
void diff_write(GString *out, const GPtrArray *changes, const char *base_folder);
