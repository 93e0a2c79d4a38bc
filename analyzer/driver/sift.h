/* Takes out of a report what the user has chosen not to see. */
#pragma once

#include "driver/config.h"

/*
 * For the report of the one file `path`: applies rule choices, severities, excludes and suppression
 * comments, adds the findings of unused-suppression, and sorts. `overlays` may be NULL.
 * Fails if a config is faulty.
 */
bool sift_report(struct report *report, struct configs *configs, const char *path, GHashTable *overlays,
                 GError **error);

/* The first step of that. A header follows its own config, or if it has none that of `path`. */
bool apply_choices(struct report *report, struct configs *configs, const char *path, GError **error);

/* Whether every coroutine that the report's file holds or includes was analysed. */
bool report_is_whole(const struct report *report);

/* Removes the findings in the set. A compiler error that one of them explained becomes unread code. */
guint dismiss_findings(struct report *report, GHashTable *dismissed);
