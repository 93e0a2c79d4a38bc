/* A file that is open in the editor. */
#pragma once

#include "lsp/view.h"
#include "lsp/watch.h"

struct document {
    guint id;  /* no other document has had it */
    char *uri; /* as the editor spells it */
    json_int_t version;
    struct source *source;
    bool is_code;     /* otherwise only its text matters, as for a config */
    gint64 edited_at; /* monotonic time */
    gint64 due;       /* when to check it; 0 while `report` is up to date */
    guint backend;    /* the one that is warm for it */

    /* Of the last check. The pointers are NULL before the first. */
    guint checks; /* how many there have been */
    struct report *report;
    struct source *checked_source;
    GBytes *dependencies;
    struct timespec checked_at; /* by the clock of files */
    bool has_failed;            /* it is tried again at each look at the disk */
    bool is_previewed;          /* `report` has the first configuration alone, and a full check is due */
    bool gains_by_preview;      /* as the last full check showed */
    json_t *diagnostics;        /* real path -> the Diagnostics that `report` has for that file */

    /* Only in a backend's copy. */
    GHashTable *fix_edits; /* a fix of `report`, or NULL for all -> its WorkspaceEdit, or NULL if it failed */
    struct watch watch;
};

struct document *document_new(const char *uri, const char *path, const char *text);
/* From a TextDocumentItem. NULL if it is none. */
struct document *document_from_item(json_t *item);
void document_free(struct document *document);

void document_set_text(struct document *document, const char *text);
/* Takes the results of a check of the present text. `report` may be NULL. */
void document_set_report(struct document *document, struct report *report, GBytes *dependencies);
/* Where a location of the report lies after the edits since. Empty if they have touched it. */
struct span document_follow(const struct document *document, struct location location);

/* Applies TextDocumentContentChangeEvents in turn. False if one was malformed, and so left out. */
bool document_edit(struct document *document, json_t *changes);

struct view document_view(const struct document *document);

/* The URI of another file, through the same symbolic links as the document's, so as to be the editor's own.
 */
char *document_uri_of(const struct document *document, const char *path);
