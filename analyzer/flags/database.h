/* A compile_commands.json or compile_flags.txt. */
#pragma once

#include "flags/flags.h"

struct database;

/* The error gives cause and remedy. */
struct database *database_read(const char *path, GError **error);
void database_free(struct database *database);

const char *database_path(const struct database *database);
/* Whether the file on the disk is still the one that was read. */
bool database_is_current(const struct database *database);
/* Whether it gives flags for this very file, a real path. */
bool database_lists(const struct database *database, const char *path);

/*
 * Adds the flags of the file, or else those of the nearest one that is listed.
 * Returns whose flags they are, or NULL if the database has none.
 */
const char *database_add_flags(const struct database *database, const char *path, struct flags *flags);
