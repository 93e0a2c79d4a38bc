#include "lsp/diagnostics.h"

#include "base/each.h"
#include "base/json_values.h"

enum { LSP_ERROR = 1, LSP_WARNING = 2, LSP_INFORMATION = 3, MOST_RELATED_UNREAD = 5 };

struct scene {
    const struct workspace *workspace;
    const struct document *document;
    struct texts *texts;
};

static json_t *range_of(const struct scene *scene, struct location location)
{
    struct view view = workspace_view(scene->workspace, scene->document, scene->texts, location.file);
    if (!view.source)
        return NULL;
    struct span span = view_locate(view, location);
    return view_range(view, span.begin, span.end);
}

static void add_related(json_t *related, const struct scene *scene, struct location location,
                        const char *message)
{
    json_t *range = location.file ? range_of(scene, location) : NULL;
    if (range)
        json_array_append_new(related,
                              json_pack("{s:{s:o, s:o}, s:o}", "location", "uri",
                                        workspace_uri(scene->workspace, scene->document, location.file),
                                        "range", range, "message", text_value(message)));
}

static json_t *pack_diagnostic(json_t *range, int severity, const char *code, const char *message,
                               json_t *related)
{
    return json_pack("{s:o, s:i, s:s, s:s, s:o, s:o}", "range", range, "severity", severity, "source",
                     "corolint", "code", code, "message", text_value(message), "relatedInformation", related);
}

static json_t *describe_finding(const struct scene *scene, const struct finding *finding)
{
    static const int severities[] = {
        [SEVERITY_NOTE] = LSP_INFORMATION, [SEVERITY_WARNING] = LSP_WARNING, [SEVERITY_ERROR] = LSP_ERROR};
    json_t *range = range_of(scene, finding->location);
    if (!range)
        return NULL;
    json_t *related = json_array();
    for (guint i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        add_related(related, scene, note->location, note->message);
    }
    /* The code may be greyed out in the editor, and not every editor shows the notes. */
    const char *configuration = finding_configuration(finding);
    g_autofree char *message = configuration ? g_strdup_printf("%s (%s)", finding->message, configuration)
                                             : g_strdup(finding->message);
    return pack_diagnostic(range, severities[finding->severity], finding->rule, message, related);
}

json_t *diagnostic_of(const struct workspace *workspace, const struct document *document,
                      const struct finding *finding)
{
    g_autoptr(Texts) texts = texts_new(NULL);
    return describe_finding(&(struct scene){workspace, document, texts}, finding);
}

static struct location whole_line(const char *file, uint32_t line)
{
    return (struct location){file, {line, 1}, {line, UINT32_MAX}};
}

/* Half-typed code gives error upon error, which the compiler's own server lists. One mark is enough here. */
static json_t *describe_unread(const struct scene *scene)
{
    const char *path = scene->document->source->path;
    const GPtrArray *entries = scene->document->report->incomplete;
    const struct incomplete *shown = NULL;
    FOR_EACH(const struct incomplete *, entry, entries) {
        if (entry->in_coroutine &&
            (!shown || (!g_str_equal(shown->file, path) && g_str_equal(entry->file, path))))
            shown = entry;
    }
    if (!shown)
        return NULL;
    bool is_here = g_str_equal(shown->file, path);
    json_t *related = json_array();
    FOR_EACH(const struct incomplete *, entry, entries) {
        if (entry->in_coroutine && (entry != shown || !is_here) &&
            json_array_size(related) < MOST_RELATED_UNREAD)
            add_related(related, scene, whole_line(entry->file, entry->line), entry->reason);
    }
    g_autofree char *message = g_strconcat("not checked: ", shown->reason, NULL);
    return pack_diagnostic(range_of(scene, whole_line(path, is_here ? shown->line : 1)), LSP_WARNING,
                           "incomplete", message, related);
}

static void file_under(json_t *by_path, const char *path, json_t *diagnostic)
{
    if (!json_object_get(by_path, path))
        json_object_set_new_nocheck(by_path, path, json_array());
    if (diagnostic)
        json_array_append_new(json_object_get(by_path, path), diagnostic);
}

static bool holds(const json_t *array, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (json_equal(json_array_get(array, i), value))
            return true;
    }
    return false;
}

/* For a file that is not open: what the open ones that include it have found there, each once. */
static json_t *gather(const struct workspace *workspace, const char *path)
{
    json_t *all = json_array();
    FOR_EACH(const struct document *, document, workspace->documents) {
        const json_t *found = json_object_get(document->diagnostics, path);
        for (size_t i = 0; i < json_array_size(found); i++) {
            if (!holds(all, json_array_get(found, i)))
                json_array_append(all, json_array_get(found, i));
        }
    }
    return all;
}

static void send_list(struct channel *channel, json_t *uri, json_t *version, json_t *diagnostics)
{
    channel_notify(channel, "textDocument/publishDiagnostics",
                   json_pack("{s:o, s:o*, s:o}", "uri", uri, "version", version, "diagnostics", diagnostics));
}

/* For the keys of `paths` but those of `skipped`. An open header answers for itself. */
static void send_headers(struct channel *channel, const struct workspace *workspace,
                         const struct document *document, json_t *paths, json_t *skipped)
{
    for (void *entry = json_object_iter(paths); entry; entry = json_object_iter_next(paths, entry)) {
        const char *path = json_object_iter_key(entry);
        if (!json_object_get(skipped, path) && !workspace_find_path(workspace, path) &&
            !g_str_equal(path, document->source->path))
            send_list(channel, workspace_uri(workspace, document, path), NULL, gather(workspace, path));
    }
}

void diagnostics_publish(struct channel *channel, const struct workspace *workspace,
                         struct document *document, bool only_if_changed)
{
    g_autoptr(Texts) texts = texts_new(NULL);
    const struct scene scene = {workspace, document, texts};
    const char *path = document->source->path;
    g_autoptr(json_t) outdated = document->diagnostics;
    document->diagnostics = json_object();
    FOR_EACH(const struct finding *, finding, document->report->findings)
        file_under(document->diagnostics, finding->location.file, describe_finding(&scene, finding));
    file_under(document->diagnostics, path, describe_unread(&scene));
    if (only_if_changed && json_equal(outdated, document->diagnostics))
        return;
    send_list(channel, json_string(document->uri), json_integer(document->version),
              json_incref(json_object_get(document->diagnostics, path)));
    send_headers(channel, workspace, document, document->diagnostics, NULL);
    send_headers(channel, workspace, document, outdated, document->diagnostics);
}

void diagnostics_withdraw(struct channel *channel, const struct workspace *workspace,
                          const struct document *closed)
{
    if (!closed->diagnostics)
        return;
    send_list(channel, json_string(closed->uri), NULL, json_array());
    send_headers(channel, workspace, closed, closed->diagnostics, NULL);
}
