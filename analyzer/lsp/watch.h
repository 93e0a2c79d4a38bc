/* Notices changes on the disk to what a document's report depends on, whether or not the editor does. */
#pragma once

#include "driver/dependencies.h"
#include "driver/load.h"

struct watch {
    GBytes *dependencies; /* NULL while nothing is watched */
    guint64 status_print;
    char *content_print;
    GBytes *refuted; /* the dependencies whose answers were last found not to hold, or NULL */
};

/*
 * What a check of `path` has read (may be NULL), and every config that could govern the file. The file itself
 * is left out, as the editor has its text.
 */
GBytes *watched_dependencies(const char *path, GBytes *dependencies);

/* Watches those of a check that began at `since`. */
void watch_renew(struct watch *watch, struct survey *survey, GBytes *watched, struct timespec since);
void watch_clear(struct watch *watch);

/* True at most once, until the watch is renewed. */
bool watch_sees_change(struct watch *watch, struct survey *survey);
/* Whether the project's index now answers otherwise, as when a callee has gained a blocking call. True once.
 */
bool watch_sees_other_answer(struct watch *watch, struct loader *indexer, const struct load_request *request);
