/* A file that is open in the editor. */
#pragma once

#include "lsp/view.h"
#include "lsp/watch.h"

struct document {
    char *uri; /* as the editor spells it */
    json_int_t version;
    struct source *source;
    bool is_code; /* otherwise only its text matters, as for a config */

    gint64 due;            /* the monotonic time at which to check it; 0 while `report` is of this text */
    struct report *report; /* NULL before the first check */
    json_t *diagnostics;   /* real path -> the Diagnostics that `report` has for that file */
    GHashTable
        *fix_edits; /* struct fix of `report`, or NULL for all -> its WorkspaceEdit, or NULL if it failed */
    struct watch watch;
};

/* From a TextDocumentItem. NULL if it is none. */
struct document *document_new(json_t *item);
void document_free(struct document *document);

/* Applies TextDocumentContentChangeEvents in turn. False if one was malformed, and so left out. */
bool document_edit(struct document *document, json_t *changes);

struct view document_view(const struct document *document);

/* The URI of another file, through the same symbolic links as the document's, so as to be the editor's own.
 */
char *document_uri_of(const struct document *document, const char *path);
