/* A line on the terminal that counts the files of a long run. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct progress {
    size_t total;
    gint64 next_update; /* monotonic time */
    bool is_shown;
};

struct progress progress_begin(size_t total, bool is_wanted);
void progress_update(struct progress *progress, size_t done);
void progress_erase(struct progress *progress);
