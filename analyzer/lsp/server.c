#include "lsp/lsp.h"

#include "base/each.h"
#include "lsp/actions.h"
#include "lsp/diagnostics.h"
#include "lsp/hover.h"

#include <signal.h>

enum { USUAL_DEBOUNCE_MILLISECONDS = 150, LONGEST_DEBOUNCE_MILLISECONDS = 60000, INCREMENTAL_SYNC = 2 };

enum stage { STAGE_NEW, STAGE_SERVING, STAGE_SHUT_DOWN };

struct server {
    struct channel channel;
    struct workspace workspace;
    enum stage stage;
    bool must_exit;
    gint64 debounce;      /* microseconds */
    json_t *capabilities; /* the editor's */
};

static bool editor_lists(const struct server *server, const char *keys, const char *wanted)
{
    const json_t *list = json_at(server->capabilities, keys);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (g_strcmp0(json_string_value(json_array_get(list, i)), wanted) == 0)
            return true;
    }
    return false;
}

static struct document *named_document(const struct server *server, const struct message *message)
{
    return workspace_find_uri(&server->workspace,
                              json_string_value(json_at(message->params, "textDocument.uri")));
}

static void check_now(struct server *server, struct document *document)
{
    workspace_refresh(&server->workspace, document);
    diagnostics_publish(&server->channel, &server->workspace, document);
}

/* The document of a request, with its report up to date. Without one, the request is answered here. */
static struct document *checked_document(struct server *server, const struct message *message)
{
    struct document *document = named_document(server, message);
    if (!json_is_string(json_at(message->params, "textDocument.uri")))
        channel_refuse(&server->channel, message->id, RPC_INVALID_PARAMS, "textDocument.uri is missing");
    else if (!document || !document->is_code)
        channel_answer(&server->channel, message->id, NULL);
    else if (document->due)
        check_now(server, document);
    return document && document->is_code ? document : NULL;
}

static void on_initialize(struct server *server, const struct message *message)
{
    server->stage = STAGE_SERVING;
    server->capabilities = json_incref(json_at(message->params, "capabilities"));
    const json_t *debounce = json_at(message->params, "initializationOptions.debounceMilliseconds");
    if (json_is_integer(debounce))
        server->debounce =
            CLAMP(json_integer_value(debounce), 0, LONGEST_DEBOUNCE_MILLISECONDS) * G_TIME_SPAN_MILLISECOND;
    json_t *capabilities = json_pack(
        "{s:s, s:{s:b, s:i, s:b}, s:b, s:{s:[s, s], s:b}}", "positionEncoding", "utf-16", "textDocumentSync",
        "openClose", true, "change", INCREMENTAL_SYNC, "save", true, "hoverProvider", true,
        "codeActionProvider", "codeActionKinds", "quickfix", FIX_ALL_KIND, "resolveProvider", true);
    channel_answer(&server->channel, message->id,
                   json_pack("{s:o, s:{s:s, s:s}}", "capabilities", capabilities, "serverInfo", "name",
                             "corolint", "version", COROLINT_VERSION));
}

static void on_shutdown(struct server *server, const struct message *message)
{
    server->stage = STAGE_SHUT_DOWN;
    g_ptr_array_set_size(server->workspace.documents, 0);
    channel_answer(&server->channel, message->id, NULL);
}

static void on_hover(struct server *server, const struct message *message)
{
    const struct document *document = checked_document(server, message);
    if (!document)
        return;
    uint32_t offset;
    bool in_markdown = editor_lists(server, "textDocument.hover.contentFormat", "markdown");
    if (view_offset(document_view(document), json_at(message->params, "position"), &offset))
        channel_answer(&server->channel, message->id, hover_at(document, offset, in_markdown));
    else
        channel_refuse(&server->channel, message->id, RPC_INVALID_PARAMS, "position is missing or malformed");
}

static struct action_request action_request(struct server *server, const struct document *document)
{
    return (struct action_request){
        .workspace = &server->workspace,
        .document = document,
        .with_versions =
            json_is_true(json_at(server->capabilities, "workspace.workspaceEdit.documentChanges")),
        .resolves_edits = editor_lists(server, "textDocument.codeAction.resolveSupport.properties", "edit"),
    };
}

static void on_code_action(struct server *server, const struct message *message)
{
    const struct document *document = checked_document(server, message);
    if (!document)
        return;
    struct span span;
    struct action_request request = action_request(server, document);
    if (view_span(document_view(document), json_at(message->params, "range"), &span))
        channel_answer(&server->channel, message->id,
                       actions_at(&request, span, json_at(message->params, "context.only")));
    else
        channel_refuse(&server->channel, message->id, RPC_INVALID_PARAMS, "range is missing or malformed");
}

/* Only "fix all" leaves its edit for now, and only it has data. */
static void on_resolve(struct server *server, const struct message *message)
{
    json_t *action = message->params;
    const char *uri = json_string_value(json_at(action, "data.uri"));
    struct document *document = workspace_find_uri(&server->workspace, uri);
    if (!json_is_object(action)) {
        channel_refuse(&server->channel, message->id, RPC_INVALID_PARAMS, "the code action is missing");
    } else if (uri &&
               (!document || document->version != json_integer_value(json_at(action, "data.version")))) {
        channel_refuse(&server->channel, message->id, RPC_CONTENT_MODIFIED, "the file has changed since");
    } else {
        struct action_request request = action_request(server, document);
        if (uri && document->due)
            check_now(server, document);
        if (uri)
            json_object_set_new(action, "edit", fix_all_edit(&request));
        channel_answer(&server->channel, message->id, json_incref(action));
    }
}

static void on_close(struct server *server, const struct message *message)
{
    struct document *document = named_document(server, message);
    guint index;
    if (!g_ptr_array_find(server->workspace.documents, document, &index))
        return;
    g_ptr_array_steal_index(server->workspace.documents, index);
    diagnostics_withdraw(&server->channel, &server->workspace, document);
    workspace_schedule_readers(&server->workspace, document, g_get_monotonic_time());
    document_free(document);
}

static void on_open(struct server *server, const struct message *message)
{
    struct document *document = document_new(json_at(message->params, "textDocument"));
    if (!document)
        return;
    on_close(server, message);
    g_ptr_array_add(server->workspace.documents, document);
    if (document->is_code)
        check_now(server, document);
    workspace_schedule_readers(&server->workspace, document, g_get_monotonic_time() + server->debounce);
}

static void on_change(struct server *server, const struct message *message)
{
    struct document *document = named_document(server, message);
    if (!document)
        return;
    if (!document_edit(document, json_at(message->params, "contentChanges")))
        g_printerr("corolint: the editor sent a malformed change; close the file and open it again\n");
    document->version = json_integer_value(json_at(message->params, "textDocument.version"));
    gint64 due = g_get_monotonic_time() + server->debounce;
    document->due = document->is_code ? due : 0;
    workspace_schedule_readers(&server->workspace, document, due);
}

static void on_disk_change(struct server *server, const struct message *message G_GNUC_UNUSED)
{
    workspace_look_at_disk(&server->workspace);
}

static void on_settings_change(struct server *server, const struct message *message G_GNUC_UNUSED)
{
    workspace_reload(&server->workspace);
}

static const struct method {
    const char *name;
    enum message_kind kind;
    void (*handle)(struct server *server, const struct message *message);
} methods[] = {
    {"initialize", MESSAGE_REQUEST, on_initialize},
    {"shutdown", MESSAGE_REQUEST, on_shutdown},
    {"textDocument/hover", MESSAGE_REQUEST, on_hover},
    {"textDocument/codeAction", MESSAGE_REQUEST, on_code_action},
    {"codeAction/resolve", MESSAGE_REQUEST, on_resolve},
    {"textDocument/didOpen", MESSAGE_NOTIFICATION, on_open},
    {"textDocument/didChange", MESSAGE_NOTIFICATION, on_change},
    {"textDocument/didClose", MESSAGE_NOTIFICATION, on_close},
    {"textDocument/didSave", MESSAGE_NOTIFICATION, on_disk_change},
    {"workspace/didChangeWatchedFiles", MESSAGE_NOTIFICATION, on_disk_change},
    {"workspace/didChangeConfiguration", MESSAGE_NOTIFICATION, on_settings_change},
};

static const struct method *find_method(const struct message *message)
{
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        if (methods[i].kind == message->kind && g_str_equal(methods[i].name, message->method))
            return &methods[i];
    }
    return NULL;
}

static void handle_request(struct server *server, const struct message *message)
{
    const struct method *method = find_method(message);
    bool initializes = method && method->handle == on_initialize;
    struct channel *channel = &server->channel;
    if (server->stage == STAGE_NEW && !initializes)
        channel_refuse(channel, message->id, RPC_NOT_INITIALIZED, "send initialize first");
    else if (server->stage == STAGE_SHUT_DOWN)
        channel_refuse(channel, message->id, RPC_INVALID_REQUEST, "the server has shut down");
    else if (server->stage == STAGE_SERVING && initializes)
        channel_refuse(channel, message->id, RPC_INVALID_REQUEST, "the server is already initialized");
    else if (!method)
        channel_refuse(channel, message->id, RPC_METHOD_NOT_FOUND, "the server has no such method");
    else
        method->handle(server, message);
}

static void handle(struct server *server, const struct message *message)
{
    if (message->kind == MESSAGE_FAULTY) {
        channel_refuse(&server->channel, message->id, message->fault, message->complaint);
    } else if (message->kind == MESSAGE_REQUEST) {
        handle_request(server, message);
    } else if (message->kind == MESSAGE_NOTIFICATION) {
        const struct method *method = find_method(message);
        server->must_exit = g_str_equal(message->method, "exit");
        if (method && server->stage == STAGE_SERVING)
            method->handle(server, message);
    }
}

static struct document *first_due(const struct server *server)
{
    struct document *first = NULL;
    FOR_EACH(struct document *, document, server->workspace.documents) {
        if (document->due && (!first || document->due < first->due))
            first = document;
    }
    return first;
}

/* With no message waiting: does one piece of work that is due, or else sleeps until there is one. */
static void work_or_wait(struct server *server)
{
    struct document *document = first_due(server);
    gint64 now = g_get_monotonic_time();
    gint64 next = MIN(document ? document->due : G_MAXINT64, server->workspace.next_look);
    if (server->workspace.documents->len == 0)
        channel_receive(&server->channel, -1);
    else if (document && document->due <= now)
        check_now(server, document);
    else if (next <= now)
        workspace_look_at_disk(&server->workspace);
    else
        channel_receive(&server->channel, (int)((next - now) / G_TIME_SPAN_MILLISECOND) + 1);
}

int lsp_serve(const struct lsp_options *options)
{
    signal(SIGPIPE, SIG_IGN);
    struct server server = {.channel = channel_new(),
                            .workspace = workspace_new(options),
                            .debounce = USUAL_DEBOUNCE_MILLISECONDS * G_TIME_SPAN_MILLISECOND};
    while (!server.must_exit) {
        channel_receive(&server.channel, 0);
        g_autoptr(Message) message = g_queue_pop_head(&server.channel.inbox);
        if (message)
            handle(&server, message);
        else if (server.channel.is_closed)
            break;
        else
            work_or_wait(&server);
    }
    json_decref(server.capabilities);
    workspace_clear(&server.workspace);
    channel_clear(&server.channel);
    return server.stage == STAGE_SHUT_DOWN ? EXIT_SUCCESS : EXIT_FAILURE;
}
