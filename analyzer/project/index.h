/* The outlines of a project's files, and the tables that find a name or a header among them. */
#pragma once

#include "lex/outline.h"

struct indexed_file {
    const char *path;
    struct outline outline; /* empty if the file cannot be read */
    guint number;           /* counts from 0 in its index */
    bool is_listed;         /* it lies in the project's tree, and was not merely asked for */
    /* The index's own. */
    GVariant *saved, *unsaved;
    guint64 stamp;
    name_key unsaved_key; /* of that text */
};

struct index;

/* `store` (may be NULL) is the file that keeps the outlines between runs. */
struct index *index_new(const char *root, const char *store);
void index_free(struct index *index);

/* Makes these the project's files, and outlines those that have changed on so many threads. */
void index_update(struct index *index, const GPtrArray *paths, unsigned threads);
/* Lets unsaved texts (real path -> text; may be NULL) stand in for files until the next call. */
void index_set_overlays(struct index *index, GHashTable *overlays);

/* Each changes when what is derived from the index must be made anew: from anything, or from macros alone. */
guint64 index_version(const struct index *index);
guint64 index_macro_version(const struct index *index);

/* The listed files. */
const GPtrArray *index_files(const struct index *index);
/* Outlines the file first if it is not listed. */
const struct indexed_file *index_file(struct index *index, const char *path);
/* The listed files that have a record of one of these kinds (a bit for each) for the name. */
GPtrArray *index_definers(struct index *index, const char *name, unsigned kinds);
/* The listed files that an #include may mean, whatever its slashes and letter case. */
GPtrArray *index_headers_for(struct index *index, const char *includer, const struct inclusion *inclusion);
