/* What git says of one repository: the files of a commit or of the index, and how the work tree differs. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct listed {
    const char *name, *object;
    bool is_submodule;
};

/* Names start from the top of the work tree. */
struct listing {
    struct arena *arena;
    const char *tree;      /* NULL for the index */
    GPtrArray *entries;    /* struct listed */
    GHashTable *differing; /* a set of names that may differ in the work tree, or are on one side only */
    GHashTable *renamed;   /* an entry's name -> its present one */
    GPtrArray *added;      /* of a commit: tracked now, and not then */
    GPtrArray *staged;     /* of the index: changed since HEAD, or deleted */
    GPtrArray *untracked;
    GPtrArray *ignored; /* files and whole folders */
};

/* `renames_in_index`: look for renamed files there, and not in the work tree. */
struct listing *listing_read(const char *folder, const char *tree, bool renames_in_index, GError **error);
void listing_free(struct listing *listing);
