/* Looks at files for the loader. It remembers what it saw, and notes it as what the unit depends on. */
#pragma once

#include "syntax/unit.h"

struct disk;

struct disk *disk_new(void);
void disk_free(struct disk *disk);

/* From here on, dependencies go to `unit` (may be NULL), and `overlays` (may be NULL) stand in for saved
 * files. */
void disk_begin(struct disk *disk, struct unit *unit, GHashTable *overlays);

/* It changes with each disk_begin(). */
unsigned disk_load_number(const struct disk *disk);

/* Paths are absolute. One that does not exist becomes an absent input, or its first missing folder does. */
bool disk_has(struct disk *disk, const char *folder, const char *name);
/* The first of the folders that has `name`, or NULL. */
const char *disk_search(struct disk *disk, const GPtrArray *folders, const char *name);
/* The path of a header that lies beside `includer` (may be NULL) or in one of the folders, or else NULL. */
char *disk_find_header(struct disk *disk, const char *includer, const GPtrArray *folders, const char *name);
/* The file's text, or NULL. The caller notes the dependency, since it may remember what it read. */
struct source *disk_read(struct disk *disk, const char *path, GError **error);
/* The sorted names in a folder; those of folders end in a slash. Lives as long as the disk. */
const GPtrArray *disk_list(struct disk *disk, const char *folder);
const GPtrArray *disk_list_unnoted(struct disk *disk, const char *folder);

void disk_depend_on_answer(struct disk *disk, const char *answer);
void disk_depend_on_file(struct disk *disk, const char *path);
