/* Checks files, and joins their reports under their configs and suppression comments. */
#pragma once

#include "cli/invocation.h"

struct survey_request {
    const GPtrArray *files;
    GHashTable *overlays; /* may be NULL */
};

typedef struct survey {
    struct report *report;
    GPtrArray *whole; /* those of the files in which no coroutine went unread */
    guint suppressed;
} Survey;

/* Fails if a config is faulty. `survey` must be zeroed, and cleared afterwards even on failure. */
bool survey_files(struct survey *survey, struct invocation *invocation, const struct survey_request *request,
                  GError **error);
void survey_clear(struct survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)
