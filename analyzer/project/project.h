/* The tree of files around a source file, for what no compilation database tells. */
#pragma once

#include "project/disk.h"

struct indexes;
struct projects;

/* All that is returned here lives as long as `projects`, which remembers it. */
struct projects *projects_new(struct disk *disk, struct indexes *indexes);
void projects_free(struct projects *projects);
struct disk *projects_disk(const struct projects *projects);
struct indexes *projects_indexes(const struct projects *projects);
struct arena *projects_arena(const struct projects *projects);
/* Path -> what was read from that build file. */
GHashTable *projects_build_files(const struct projects *projects);

/* A home, /tmp or /usr/include holds many projects, whose headers must not mix. */
bool is_shared_folder(const char *folder);
/* The top folder of the project that holds a file. */
const char *project_root(struct projects *projects, const char *path);
/* The C and C++ files below a root. It notes no dependency: the index's answers do. */
const GPtrArray *project_sources(struct projects *projects, const char *root);
/* The files below a root that have this base name, or NULL. Ask through project/questions.h. */
const GPtrArray *project_files_named(struct projects *projects, const char *root, const char *name);
