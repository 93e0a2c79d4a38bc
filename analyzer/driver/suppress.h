/* Applies suppression comments to a report. */
#pragma once

#include "driver/config.h"

/*
 * Removes the findings that comments silence, and gives their number. Comments that silence nothing are
 * reported in the `judged` files, which must have been checked whole. `overlays` may be NULL.
 */
guint apply_suppressions(struct report *report, struct configs *configs, const GPtrArray *judged,
                         GHashTable *overlays);
