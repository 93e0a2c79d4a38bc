#include "lsp/tasks.h"

#include "base/each.h"
#include "base/json_values.h"

#define DOCUMENT_TYPE "(uayayayxubxxay)"

struct performer {
    struct workspace workspace; /* copies of the server's documents */
    struct checker checker;
    struct loader *indexer; /* for looks; made on first use */
    guint disk_changes;
};

static GVariant *pack_bytes(GBytes *bytes)
{
    return bytes ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE)
                 : g_variant_new_array(G_VARIANT_TYPE_BYTE, NULL, 0);
}

static GVariant *pack_json(json_t *value)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_json(text, value ? value : json_null(), JSON_COMPACT | JSON_ENCODE_ANY);
    return g_variant_new_bytestring(text->str);
}

static GVariant *pack_document(const struct document *document, bool with_dependencies)
{
    return g_variant_new(
        "(u^ay^ay^ayxubxx@ay)", document->id, document->uri, document->source->path, document->source->text,
        (gint64)document->version, document->checks, document->due != 0, (gint64)document->checked_at.tv_sec,
        (gint64)document->checked_at.tv_nsec, pack_bytes(with_dependencies ? document->dependencies : NULL));
}

GVariant *task_pack(const struct task *task, const struct workspace *workspace)
{
    GVariantBuilder documents = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" DOCUMENT_TYPE));
    FOR_EACH(const struct document *, document, workspace->documents)
        g_variant_builder_add_value(&documents, pack_document(document, task->kind == TASK_LOOK));
    GVariant *report = task->params ? wire_pack_report(task->document->report) : NULL;
    return g_variant_ref_sink(
        g_variant_new("(uuuu@aya*mv)", task->kind, task->document ? task->document->id : 0, task->form,
                      task->disk_changes, pack_json(json_incref(task->params)), &documents, report));
}

struct performer *performer_new(const struct lsp_options *options)
{
    struct performer *performer = g_new0(struct performer, 1);
    performer->workspace = workspace_new();
    performer->checker.options = options;
    return performer;
}

/* What was worked out for a document stays with its copy, until the server has a newer report. */
static struct document *unpack_document(GVariant *packed, struct workspace *earlier)
{
    guint id, checks;
    const char *uri, *path, *text;
    gint64 version, seconds, nanoseconds;
    gboolean is_due;
    g_autoptr(GVariant) dependencies = NULL;
    g_variant_get(packed, "(u^&ay^&ay^&ayxubxx@ay)", &id, &uri, &path, &text, &version, &checks, &is_due,
                  &seconds, &nanoseconds, &dependencies);
    struct document *document = workspace_find_id(earlier, id);
    if (document) {
        workspace_take_out(earlier, document);
        document_set_text(document, text);
    } else {
        document = document_new(uri, path, text);
    }
    if (document->checks != checks)
        document_set_report(document, NULL, g_variant_get_data_as_bytes(dependencies));
    document->id = id;
    document->version = version;
    document->checks = checks;
    document->due = is_due;
    document->checked_at = (struct timespec){(time_t)seconds, (long)nanoseconds};
    return document;
}

static GVariant *check(struct performer *performer, const struct document *document, bool is_preview)
{
    g_autoptr(GHashTable) overlays = workspace_overlays(&performer->workspace, document);
    struct check_basis basis = {0};
    g_autoptr(Report) report =
        checker_check(&performer->checker, document->source->path, overlays, is_preview, &basis);
    g_autoptr(GBytes) read = basis.dependencies;
    g_autoptr(GBytes) watched = watched_dependencies(document->source->path, read);
    return g_variant_new("(**b)", wire_pack_report(report), pack_bytes(watched), basis.has_failed);
}

static GVariant *look(struct performer *performer)
{
    if (!performer->indexer)
        performer->indexer = loader_new(&(struct loader_options){.index_threads = 1}, NULL);
    loader_look_again(performer->indexer);
    g_autoptr(Survey) survey = survey_new();
    GVariantBuilder outdated = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("au"));
    FOR_EACH(struct document *, document, performer->workspace.documents) {
        g_autoptr(GHashTable) overlays = workspace_overlays(&performer->workspace, document);
        struct watch *watch = &document->watch;
        /* A check since the change may have rested on what its worker remembered. */
        bool is_outdated = watch_sees_change(watch, survey);
        g_autoptr(GBytes) newer = g_steal_pointer(&document->dependencies);
        if (newer) {
            watch_renew(watch, survey, newer, document->checked_at);
            is_outdated |= watch_sees_change(watch, survey);
        }
        const struct load_request request = {.path = document->source->path, .overlays = overlays};
        if (is_outdated || (!document->due && watch_sees_other_answer(watch, performer->indexer, &request)))
            g_variant_builder_add(&outdated, "u", document->id);
    }
    return g_variant_builder_end(&outdated);
}

GVariant *task_perform(struct performer *performer, GVariant *packed)
{
    guint kind, id, form, disk_changes;
    const char *params_text;
    g_autoptr(GVariantIter) documents = NULL;
    g_autoptr(GVariant) report = NULL;
    g_variant_get(packed, "(uuuu^&aya*mv)", &kind, &id, &form, &disk_changes, &params_text, &documents,
                  &report);
    struct workspace earlier = performer->workspace;
    performer->workspace = workspace_new();
    for (GVariant *entry; g_variant_iter_loop(documents, "*", &entry);)
        g_ptr_array_add(performer->workspace.documents, unpack_document(entry, &earlier));
    workspace_clear(&earlier);
    if (disk_changes != performer->disk_changes)
        checker_forget_disk(&performer->checker);
    performer->disk_changes = disk_changes;

    if (kind == TASK_LOOK)
        return look(performer);
    struct document *document = workspace_find_id(&performer->workspace, id);
    if (kind == TASK_CHECK || kind == TASK_PREVIEW)
        return check(performer, document, kind == TASK_PREVIEW);
    if (!document->report)
        document->report = wire_unpack_report(report);
    g_autoptr(json_t) params = json_loads(params_text, JSON_ALLOW_NUL, NULL);
    const struct action_request request = {&performer->workspace, &performer->checker, document, form};
    return pack_json(kind == TASK_ACTIONS ? actions_for(&request, params)
                                          : resolved_action(&request, params));
}
