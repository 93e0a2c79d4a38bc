/* A compile_commands.json or compile_flags.txt. Files are given by their real paths. */
#pragma once

#include "project/flags.h"

struct database;

struct database *database_read(const char *path);
void database_free(struct database *database);

/* Cause and remedy if it could not be read, or else NULL. */
const char *database_fault(const struct database *database);
const char *database_path(const struct database *database);
/* Whether the file on the disk is still the one that was read. */
bool database_is_current(const struct database *database);
/* False for a compile_flags.txt, which counts as having one entry for every file. */
bool database_has_commands(const struct database *database);

guint database_entry_count(const struct database *database, const char *path);
struct flags *database_flags(const struct database *database, const char *path, guint entry);
/* The listed file that is most like this one, or NULL. Likenesses can be compared between databases. */
const char *database_nearest_file(const struct database *database, const char *path, int *likeness);
