/* Finds the compilation databases on the disk. Each list holds absolute paths, and owns them. */
#pragma once

#include <glib.h>

#define COMMANDS_NAME "compile_commands.json"
#define FLAGS_NAME "compile_flags.txt"

/* Every compile_commands.json below a folder, also in hidden and ignored folders. It is sorted. */
GPtrArray *discover_databases(const char *root);
/* The file itself, or the database in that folder, or NULL. */
char *database_at(const char *path);
/* Those that a path or a glob names, as files or by their folders. It is sorted. */
GPtrArray *databases_matching(const char *folder, const char *pattern);
