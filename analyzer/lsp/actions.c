#include "lsp/actions.h"

#include "base/each.h"
#include "base/json_values.h"
#include "driver/apply.h"
#include "driver/premises.h"
#include "lsp/diagnostics.h"
#include "lsp/edits.h"

/* Each fix on offer costs a check, and a selection may span the whole file. */
enum { MOST_FINDINGS_SERVED = 20 };

static const char quick_fix_kind[] = "quickfix";

static bool is_own(const struct document *document, const struct finding *finding)
{
    return g_str_equal(finding->location.file, document->source->path);
}

/* Findings in other files count in the verdict on a fix, but are not fixed from here. */
static struct report *check_document(GHashTable *overlays, void *data)
{
    const struct action_request *request = data;
    struct report *report =
        checker_check(request->checker, request->document->source->path, overlays, false, NULL);
    FOR_EACH(struct finding *, finding, report->findings) {
        if (!is_own(request->document, finding))
            g_ptr_array_set_size(finding->fixes, 0);
    }
    return report;
}

static json_t *edit_of(const struct action_request *request, const GPtrArray *changes)
{
    return workspace_edit(request->workspace, request->document, changes,
                          request->form & FORM_VERSIONED_EDITS);
}

/* For one fix, or all if `fix` is NULL. It is remembered, since editors ask at each move of the cursor. */
static json_t *confirmed_edit(const struct action_request *request, const struct finding *finding,
                              const struct fix *fix)
{
    const struct document *document = request->document;
    if (!g_hash_table_contains(document->fix_edits, fix)) {
        g_autoptr(GHashTable) overlays = workspace_overlays(request->workspace, document);
        const struct fix_request fixing = {
            .check = check_document, .data = (void *)request, .overlays = overlays};
        g_autoptr(FixOutcome) outcome =
            fix ? fix_one(&fixing, document->report, finding, fix) : fix_all(&fixing);
        g_hash_table_insert(document->fix_edits, (void *)fix,
                            outcome->changes->len > 0 ? edit_of(request, outcome->changes) : NULL);
    }
    return json_incref(g_hash_table_lookup(document->fix_edits, fix));
}

json_t *resolved_action(const struct action_request *request, json_t *action)
{
    json_t *edit = confirmed_edit(request, NULL, NULL);
    json_object_set_new(action, "edit", edit ? edit : json_pack("{s:{}}", "changes"));
    return json_incref(action);
}

static json_t *quick_fix(const struct action_request *request, const struct finding *finding,
                         const char *title, json_t *edit)
{
    return json_pack("{s:o, s:s, s:[o*], s:o}", "title", text_value(title), "kind", quick_fix_kind,
                     "diagnostics", diagnostic_of(request->workspace, request->document, finding), "edit",
                     edit);
}

/* One fix may cure several findings. Its action then names them all, and stands in the menu once. */
static void add_once(json_t *actions, json_t *action)
{
    for (size_t i = 0; i < json_array_size(actions); i++) {
        json_t *other = json_array_get(actions, i);
        if (json_equal(json_at(other, "title"), json_at(action, "title")) &&
            json_equal(json_at(other, "edit"), json_at(action, "edit"))) {
            json_array_extend(json_at(other, "diagnostics"), json_at(action, "diagnostics"));
            return;
        }
    }
    json_array_append(actions, action);
}

static void add_fixes(json_t *actions, const struct action_request *request, const struct finding *finding)
{
    bool has_preferred = false;
    FOR_EACH(const struct fix *, fix, finding->fixes) {
        json_t *edit = confirmed_edit(request, finding, fix);
        if (!edit)
            continue;
        g_autofree char *title =
            fix->reason ? g_strdup_printf("%s (unsafe: %s)", fix->title, fix->reason) : g_strdup(fix->title);
        title[0] = g_ascii_toupper(title[0]);
        g_autoptr(json_t) action = quick_fix(request, finding, title, edit);
        if (request->form & FORM_PREFERRED)
            json_object_set_new(action, "isPreferred", json_boolean(!fix->is_unsafe && !has_preferred));
        has_preferred |= !fix->is_unsafe;
        add_once(actions, action);
    }
}

/* `line` is 0 for the whole file. `offered` keeps two findings from giving the same action. */
static void add_suppression(json_t *actions, const struct action_request *request,
                            const struct finding *finding, uint32_t line, GHashTable *offered)
{
    if (!g_hash_table_add(offered, g_strdup_printf("%s %u", finding->rule, line)))
        return;
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func((GDestroyNotify)change_free);
    g_ptr_array_add(changes, suppression_change(request->document->source, finding->rule, line));
    g_autofree char *title =
        g_strdup_printf("Suppress %s %s", finding->rule, line > 0 ? "on this line" : "in this file");
    json_array_append_new(actions, quick_fix(request, finding, title, edit_of(request, changes)));
}

static void add_fix_all(json_t *actions, const struct action_request *request, const char *kind)
{
    g_autoptr(json_t) action = json_pack("{s:s, s:s}", "title", "Fix all corolint findings", "kind", kind);
    if (request->form & FORM_LATE_EDITS) {
        const struct document *document = request->document;
        json_object_set_new(action, "data",
                            json_pack("{s:s, s:I}", "uri", document->uri, "version", document->version));
    } else {
        json_t *edit = confirmed_edit(request, NULL, NULL);
        if (!edit)
            return;
        json_object_set_new(action, "edit", edit);
    }
    json_array_append(actions, action);
}

static bool has_safe_fix(const struct finding *finding)
{
    FOR_EACH(const struct fix *, fix, finding->fixes) {
        if (!fix->is_unsafe)
            return true;
    }
    return false;
}

/* A kind also stands for those below it: "source" for "source.fixAll". */
static bool is_wanted(json_t *only, const char *kind)
{
    for (size_t i = 0; i < json_array_size(only); i++) {
        const char *wanted = json_string_value(json_array_get(only, i));
        size_t length = wanted ? strlen(wanted) : 0;
        if (wanted && g_str_has_prefix(kind, wanted) && (length == 0 || !kind[length] || kind[length] == '.'))
            return true;
    }
    return json_array_size(only) == 0;
}

static GPtrArray *findings_on_lines(const struct document *document, struct span span)
{
    uint32_t first = source_position(span.source, span.begin).line;
    uint32_t last = source_position(span.source, span.end).line;
    GPtrArray *found = g_ptr_array_new();
    FOR_EACH(struct finding *, finding, document->report->findings) {
        if (is_own(document, finding) && finding->location.begin.line <= last &&
            finding->location.end.line >= first && found->len < MOST_FINDINGS_SERVED)
            g_ptr_array_add(found, finding);
    }
    return found;
}

static json_t *actions_at(const struct action_request *request, struct span span, json_t *only)
{
    json_t *actions = json_array();
    g_autoptr(GHashTable) overlays = workspace_overlays(request->workspace, request->document);
    check_premises(request->document->report, overlays);
    g_autoptr(GPtrArray) near = findings_on_lines(request->document, span);
    if (!is_wanted(only, quick_fix_kind))
        g_ptr_array_set_size(near, 0);
    FOR_EACH(const struct finding *, finding, near)
        add_fixes(actions, request, finding);

    guint fixable = 0;
    FOR_EACH(const struct finding *, finding, request->document->report->findings)
        fixable += is_own(request->document, finding) && has_safe_fix(finding);
    /* Editors that name the kinds they want keep source actions out of the menu at a finding. */
    if (fixable > 0 && is_wanted(only, FIX_ALL_KIND))
        add_fix_all(actions, request, FIX_ALL_KIND);
    else if (fixable > 1 && json_array_size(actions) > 0)
        add_fix_all(actions, request, quick_fix_kind);

    g_autoptr(GHashTable) offered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH(const struct finding *, finding, near) {
        /* Silence would not make the code compile. */
        if (finding->explained_error)
            continue;
        add_suppression(actions, request, finding, finding->location.begin.line, offered);
        add_suppression(actions, request, finding, 0, offered);
    }
    return actions;
}

json_t *actions_for(const struct action_request *request, json_t *params)
{
    struct span span = {request->document->source, 0, 0};
    view_span(document_view(request->document), json_at(params, "range"), &span);
    json_t *actions = actions_at(request, span, json_at(params, "context.only"));
    for (size_t i = 0; !(request->form & FORM_LITERALS) && i < json_array_size(actions); i++) {
        json_t *action = json_array_get(actions, i);
        json_array_set_new(actions, i,
                           json_pack("{s:O, s:s, s:[O]}", "title", json_at(action, "title"), "command",
                                     APPLY_COMMAND, "arguments", json_at(action, "edit")));
    }
    return actions;
}
