/* Notices changes on the disk to what a document's report depends on, whether or not the editor does. */
#pragma once

#include "run/dependencies.h"

struct watch {
    GBytes *dependencies; /* NULL while nothing is watched */
    char *status_print, *content_print;
};

/*
 * Watches what a check of `path` that began at `since` has read, and every config that could govern the file.
 * The file itself is left out, as the editor has its text. `dependencies` may be NULL.
 */
void watch_renew(struct watch *watch, const char *path, GBytes *dependencies, struct timespec since);
void watch_clear(struct watch *watch);

/* True at most once, until the watch is renewed. */
bool watch_sees_change(struct watch *watch, struct survey *survey);
bool watch_includes(const struct watch *watch, const char *path);
