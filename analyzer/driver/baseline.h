/* The file that lists the findings and the unread code that a project has accepted for now. */
#pragma once

#include "driver/known.h"

/* No entries yet, but the root that a baseline at `path` names its files from. */
struct known *baseline_new(const char *path);

/* Refuses a missing, corrupt or newer file, with cause and remedy. `overlays` may be NULL. */
struct known *baseline_read(const char *path, GHashTable *overlays, GError **error);

/* Sorts the entries, and replaces the file atomically. */
bool baseline_write(struct known *baseline, const char *path, GError **error);
