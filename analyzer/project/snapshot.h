/*
 * A repository as it stands in git's index or at a revision, given as texts to lay over the work tree.
 * Nothing is checked out, so paths, flags and generated headers stay as they are.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Keys are real paths. */
typedef struct snapshot {
    GHashTable *overlays;   /* the text of each file that differs from the work tree's */
    GHashTable *unreadable; /* files that are binary or too large there */
    GHashTable *files;      /* the index: its regular files */
    GHashTable *changed;    /* the index: those that differ from HEAD's */
    GHashTable *absent;     /* a revision: files and folders that it lacks */
    GHashTable *added;      /* a revision: those of them that git now tracks */
    GHashTable *renamed;    /* a revision: its path for a file -> the present one */
} Snapshot;

/* The top of the work tree that holds `path`. */
char *snapshot_root(const char *path, GError **error);

struct snapshot *snapshot_of_index(const char *root, GError **error);
/* A renamed file has its old text under both paths. */
struct snapshot *snapshot_of_revision(const char *root, const char *revision, GError **error);
void snapshot_free(struct snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

bool snapshot_lacks(const struct snapshot *snapshot, const char *path);
