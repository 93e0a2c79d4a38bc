/* The open documents, and the warm worker that checks them. */
#pragma once

#include "lsp/document.h"
#include "lsp/lsp.h"
#include "project/texts.h"
#include "run/run.h"

struct workspace {
    const struct lsp_options *options;
    GPtrArray *documents;
    struct runner *runner; /* NULL until it is needed, or while the database of -p cannot be read */
    gint64 next_look;      /* at the disk */
};

struct workspace workspace_new(const struct lsp_options *options);
void workspace_clear(struct workspace *workspace);

/* Either gives NULL for a file that is not open. `uri` may be NULL, or escaped in another way. */
struct document *workspace_find_uri(const struct workspace *workspace, const char *uri);
struct document *workspace_find_path(const struct workspace *workspace, const char *path);

/* Real path -> text, for every open file. It is valid until the next edit. */
GHashTable *workspace_overlays(const struct workspace *workspace, const struct document *foremost);

/* What the user is to see for these texts. Trouble with a config or a database comes as unread code. */
struct report *workspace_check(struct workspace *workspace, const char *path, GHashTable *overlays,
                               GBytes **dependencies);
/* Brings the document's report up to date. */
void workspace_refresh(struct workspace *workspace, struct document *document);

/* Sets the time to check the other documents that read this file. */
void workspace_schedule_readers(struct workspace *workspace, const struct document *edited, gint64 due);
/* Forgets all that was read from the disk, and has every document checked again. */
void workspace_reload(struct workspace *workspace);
/* Does the same for the documents whose headers, flags or config have changed. */
void workspace_look_at_disk(struct workspace *workspace);

/* How a file that a report of `document` names is shown: the editor's text if it is open, else the disk's. */
struct view workspace_view(const struct workspace *workspace, const struct document *document,
                           struct texts *texts, const char *path);
json_t *workspace_uri(const struct workspace *workspace, const struct document *document, const char *path);
