#include "lsp/workspace.h"

#include "base/each.h"
#include "base/json_values.h"

struct workspace workspace_new(void)
{
    return (struct workspace){g_ptr_array_new_with_free_func((GDestroyNotify)document_free)};
}

void workspace_clear(struct workspace *workspace)
{
    g_ptr_array_unref(workspace->documents);
}

void workspace_take_out(struct workspace *workspace, const struct document *document)
{
    guint index = 0;
    if (g_ptr_array_find(workspace->documents, document, &index))
        g_ptr_array_steal_index(workspace->documents, index);
}

struct document *workspace_find_id(const struct workspace *workspace, guint id)
{
    FOR_EACH(struct document *, document, workspace->documents) {
        if (document->id == id)
            return document;
    }
    return NULL;
}

struct document *workspace_find_uri(const struct workspace *workspace, const char *uri)
{
    g_autofree char *wanted = g_uri_unescape_string(uri, NULL);
    FOR_EACH(struct document *, document, workspace->documents) {
        g_autofree char *own = g_uri_unescape_string(document->uri, NULL);
        if (g_strcmp0(uri, document->uri) == 0 || (wanted && g_strcmp0(wanted, own) == 0))
            return document;
    }
    return NULL;
}

struct document *workspace_find_path(const struct workspace *workspace, const char *path)
{
    FOR_EACH(struct document *, document, workspace->documents) {
        if (g_str_equal(document->source->path, path))
            return document;
    }
    return NULL;
}

GHashTable *workspace_overlays(const struct workspace *workspace, const struct document *foremost)
{
    GHashTable *overlays = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(const struct document *, document, workspace->documents)
        g_hash_table_insert(overlays, document->source->path, document->source->text);
    /* A file may be open twice, through a link. */
    g_hash_table_insert(overlays, foremost->source->path, foremost->source->text);
    return overlays;
}

static const struct document *owner_of(const struct workspace *workspace, const struct document *document,
                                       const char *path)
{
    return g_str_equal(document->source->path, path) ? document : workspace_find_path(workspace, path);
}

struct view workspace_view(const struct workspace *workspace, const struct document *document,
                           struct texts *texts, const char *path)
{
    const struct document *owner = owner_of(workspace, document, path);
    return owner ? document_view(owner) : (struct view){texts_get(texts, path), false};
}

json_t *workspace_uri(const struct workspace *workspace, const struct document *document, const char *path)
{
    const struct document *owner = owner_of(workspace, document, path);
    g_autofree char *uri = owner ? g_strdup(owner->uri) : document_uri_of(document, path);
    return text_value(uri ? uri : path);
}
