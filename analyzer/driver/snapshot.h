/*
 * A repository as it stands in git's index or at a revision, submodules included. Where that differs from the
 * work tree it is rebuilt in a mirror, along with what git does not track, such as generated headers and
 * databases.
 */
#pragma once

#include "driver/config.h"
#include "driver/mirror.h"

/* All paths are those of the work tree. */
typedef struct snapshot {
    char *root;
    char *tree;            /* NULL for the index */
    bool is_beside_index;  /* it is the index, or is compared with that and not with the work tree */
    struct mirror *mirror; /* NULL if the work tree is the same */
    GHashTable *files;     /* what it tracks */
    GHashTable *overlays;  /* the text of each file that differs from the work tree's */
    GHashTable *changed;   /* the index: files that differ from HEAD's */
    GHashTable *renamed;   /* a revision: its path for a file -> the present one */
    GHashTable *doubtful;  /* present files that stand where something could not be rebuilt */
    GPtrArray *gaps;       /* for each such thing, a message that says why */
} Snapshot;

struct snapshot *snapshot_new(const char *root, const char *tree, bool is_beside_index);
void snapshot_free(struct snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

/* Fills it in. `databases` are the real paths of those that were named, which may lie outside the repository.
 */
bool snapshot_rebuild(struct snapshot *snapshot, const GPtrArray *databases, GError **error);

/* Whether the file belongs to it, or lies outside the repository and so is the same for every revision. */
bool snapshot_has(const struct snapshot *snapshot, const char *path);

/* Adds to the set the source files that a path on the command line stands for there. */
void snapshot_find_sources(const struct snapshot *snapshot, const char *named, struct configs *configs,
                           GHashTable *found);
