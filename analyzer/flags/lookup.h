/* Finds the compilation database that governs a file. */
#pragma once

#include "flags/database.h"
#include "flags/disk.h"

struct databases;

/* `named` is what -p gave, a folder or the file itself, and may be NULL. Fails if it cannot be used. */
struct databases *databases_new(const char *named, GError **error);
void databases_free(struct databases *databases);

/*
 * The nearest database that lists the file, or else the nearest at all, or NULL.
 * One that cannot be read becomes a problem of the unit.
 */
const struct database *databases_find(struct databases *databases, struct disk *disk, const char *path,
                                      struct unit *unit);
