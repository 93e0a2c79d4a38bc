/* The open documents. */
#pragma once

#include "lsp/document.h"
#include "project/texts.h"

struct workspace {
    GPtrArray *documents;
};

struct workspace workspace_new(void);
void workspace_clear(struct workspace *workspace);
/* The caller then owns the document. */
void workspace_take_out(struct workspace *workspace, const struct document *document);

/* Each gives NULL for a file that is not open. `uri` may be NULL, or escaped in another way. */
struct document *workspace_find_id(const struct workspace *workspace, guint id);
struct document *workspace_find_uri(const struct workspace *workspace, const char *uri);
struct document *workspace_find_path(const struct workspace *workspace, const char *path);

/* Real path -> text, for every open file. It is valid until the next edit. */
GHashTable *workspace_overlays(const struct workspace *workspace, const struct document *foremost);

/* How a file that a report of `document` names is shown: the editor's text if it is open, else the disk's. */
struct view workspace_view(const struct workspace *workspace, const struct document *document,
                           struct texts *texts, const char *path);
json_t *workspace_uri(const struct workspace *workspace, const struct document *document, const char *path);
