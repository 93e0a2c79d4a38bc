/* Reads and answers messages. All that may be slow goes to the scheduler. */
#include "lsp/lsp.h"

#include "base/each.h"
#include "lsp/diagnostics.h"
#include "lsp/hover.h"
#include "lsp/scheduler.h"

#include <signal.h>
#include <unistd.h>

enum { USUAL_DEBOUNCE_MILLISECONDS = 150, LONGEST_DEBOUNCE_MILLISECONDS = 60000 };

/* The protocol's numbers. */
enum { INCREMENTAL_SYNC = 2, TRIGGERED_AUTOMATICALLY = 2 };

enum stage { STAGE_NEW, STAGE_SERVING, STAGE_SHUT_DOWN };

struct server {
    struct channel channel;
    struct workspace workspace;
    struct scheduler *scheduler;
    guint documents_opened;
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

/* The document of a request. Without one, the request is answered here. */
static struct document *requested_document(struct server *server, const struct message *message)
{
    struct document *document = named_document(server, message);
    if (!json_is_string(json_at(message->params, "textDocument.uri")))
        channel_refuse(&server->channel, message->id, RPC_INVALID_PARAMS, "textDocument.uri is missing");
    else if (!document || !document->is_code)
        channel_answer(&server->channel, message->id, NULL);
    return document && document->is_code ? document : NULL;
}

static unsigned declared_action_form(const struct server *server)
{
    json_t *declared = json_at(server->capabilities, "textDocument.codeAction");
    unsigned form = json_is_true(json_at(server->capabilities, "workspace.workspaceEdit.documentChanges"))
                        ? FORM_VERSIONED_EDITS
                        : 0;
    if (!json_is_object(json_at(declared, "codeActionLiteralSupport")))
        return form;
    if (json_is_true(json_at(declared, "isPreferredSupport")))
        form |= FORM_PREFERRED;
    if (json_is_true(json_at(declared, "dataSupport")) &&
        editor_lists(server, "textDocument.codeAction.resolveSupport.properties", "edit"))
        form |= FORM_LATE_EDITS;
    return form | FORM_LITERALS;
}

static void on_initialize(struct server *server, const struct message *message)
{
    server->stage = STAGE_SERVING;
    server->capabilities = json_incref(json_at(message->params, "capabilities"));
    const json_t *debounce = json_at(message->params, "initializationOptions.debounceMilliseconds");
    if (json_is_integer(debounce))
        server->debounce =
            CLAMP(json_integer_value(debounce), 0, LONGEST_DEBOUNCE_MILLISECONDS) * G_TIME_SPAN_MILLISECOND;
    bool takes_literals = declared_action_form(server) & FORM_LITERALS;
    json_t *actions = takes_literals ? json_pack("{s:[s, s], s:b}", "codeActionKinds", "quickfix",
                                                 FIX_ALL_KIND, "resolveProvider", true)
                                     : json_true();
    json_t *commands = takes_literals ? NULL : json_pack("{s:[s]}", "commands", APPLY_COMMAND);
    json_t *capabilities =
        json_pack("{s:s, s:{s:b, s:i, s:b}, s:b, s:o, s:o*}", "positionEncoding", "utf-16",
                  "textDocumentSync", "openClose", true, "change", INCREMENTAL_SYNC, "save", true,
                  "hoverProvider", true, "codeActionProvider", actions, "executeCommandProvider", commands);
    channel_answer(&server->channel, message->id,
                   json_pack("{s:o, s:{s:s, s:s}}", "capabilities", capabilities, "serverInfo", "name",
                             "corolint", "version", COROLINT_VERSION));
}

static void on_shutdown(struct server *server, const struct message *message)
{
    server->stage = STAGE_SHUT_DOWN;
    FOR_EACH(const struct document *, document, server->workspace.documents)
        scheduler_abandon(server->scheduler, document);
    g_ptr_array_set_size(server->workspace.documents, 0);
    channel_answer(&server->channel, message->id, NULL);
}

static void on_hover(struct server *server, const struct message *message)
{
    const struct document *document = requested_document(server, message);
    if (!document)
        return;
    uint32_t offset;
    bool in_markdown = editor_lists(server, "textDocument.hover.contentFormat", "markdown");
    if (view_offset(document_view(document), json_at(message->params, "position"), &offset))
        channel_answer(&server->channel, message->id, hover_at(document, offset, in_markdown));
    else
        channel_refuse(&server->channel, message->id, RPC_INVALID_PARAMS, "position is missing or malformed");
}

/* A user who asks does not wait out the debounce. Editors also ask by themselves, at each key. */
static void answer_later(struct server *server, const struct message *message, struct document *document,
                         enum task_kind kind)
{
    if (document->due &&
        json_integer_value(json_at(message->params, "context.triggerKind")) != TRIGGERED_AUTOMATICALLY)
        document->due = MIN(document->due, g_get_monotonic_time());
    scheduler_answer(server->scheduler, message->id,
                     (struct task){kind, document, message->params, .form = declared_action_form(server)});
}

static void on_code_action(struct server *server, const struct message *message)
{
    struct document *document = requested_document(server, message);
    if (!document)
        return;
    struct span span;
    if (view_span(document_view(document), json_at(message->params, "range"), &span))
        answer_later(server, message, document, TASK_ACTIONS);
    else
        channel_refuse(&server->channel, message->id, RPC_INVALID_PARAMS, "range is missing or malformed");
}

/* Only "fix all" leaves its edit for now, and only it has data. */
static void on_resolve(struct server *server, const struct message *message)
{
    json_t *action = message->params;
    const char *uri = json_string_value(json_at(action, "data.uri"));
    struct document *document = workspace_find_uri(&server->workspace, uri);
    if (!json_is_object(action))
        channel_refuse(&server->channel, message->id, RPC_INVALID_PARAMS, "the code action is missing");
    else if (!uri)
        channel_answer(&server->channel, message->id, json_incref(action));
    else if (!document || !document->is_code ||
             document->version != json_integer_value(json_at(action, "data.version")))
        channel_refuse(&server->channel, message->id, RPC_CONTENT_MODIFIED, "the file has changed since");
    else
        answer_later(server, message, document, TASK_RESOLVE);
}

static void on_command(struct server *server, const struct message *message)
{
    json_t *edit = json_array_get(json_at(message->params, "arguments"), 0);
    if (g_strcmp0(json_string_value(json_at(message->params, "command")), APPLY_COMMAND) != 0 ||
        !json_is_object(edit)) {
        channel_refuse(&server->channel, message->id, RPC_INVALID_PARAMS,
                       "the only command is " APPLY_COMMAND ", which takes an edit");
        return;
    }
    channel_ask(&server->channel, "workspace/applyEdit", json_pack("{s:O}", "edit", edit));
    channel_answer(&server->channel, message->id, NULL);
}

static void on_cancel(struct server *server, const struct message *message)
{
    scheduler_cancel(server->scheduler, json_at(message->params, "id"));
}

static void on_close(struct server *server, const struct message *message)
{
    struct document *document = named_document(server, message);
    if (!document)
        return;
    scheduler_abandon(server->scheduler, document);
    workspace_take_out(&server->workspace, document);
    diagnostics_withdraw(&server->channel, &server->workspace, document);
    scheduler_check_readers(server->scheduler, document, g_get_monotonic_time());
    document_free(document);
}

static void note_edit(struct server *server, struct document *document, gint64 delay)
{
    document->edited_at = g_get_monotonic_time();
    scheduler_abandon(server->scheduler, document);
    scheduler_check(server->scheduler, document, document->edited_at + delay);
    scheduler_check_readers(server->scheduler, document, document->edited_at + server->debounce);
}

static void on_open(struct server *server, const struct message *message)
{
    struct document *document = document_from_item(json_at(message->params, "textDocument"));
    if (!document)
        return;
    on_close(server, message);
    document->id = ++server->documents_opened;
    g_ptr_array_add(server->workspace.documents, document);
    note_edit(server, document, 0);
}

static void on_change(struct server *server, const struct message *message)
{
    struct document *document = named_document(server, message);
    if (!document)
        return;
    if (!document_edit(document, json_at(message->params, "contentChanges")))
        g_printerr("corolint: the editor sent a malformed change; close the file and open it again\n");
    document->version = json_integer_value(json_at(message->params, "textDocument.version"));
    note_edit(server, document, server->debounce);
}

static void on_disk_change(struct server *server, const struct message *message G_GNUC_UNUSED)
{
    scheduler_look_at_disk(server->scheduler);
}

static void on_settings_change(struct server *server, const struct message *message G_GNUC_UNUSED)
{
    scheduler_reload(server->scheduler);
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
    {"workspace/executeCommand", MESSAGE_REQUEST, on_command},
    {"$/cancelRequest", MESSAGE_NOTIFICATION, on_cancel},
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

/* With no message waiting: starts the work that is due, and sleeps until there is input, a result or more
 * work. */
static void work_and_wait(struct server *server)
{
    struct pollfd sockets[BACKENDS + 1];
    int milliseconds = scheduler_dispatch(server->scheduler, sockets);
    sockets[BACKENDS] = (struct pollfd){.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(sockets, G_N_ELEMENTS(sockets), milliseconds) > 0)
        scheduler_collect(server->scheduler, sockets);
}

int lsp_serve(const struct lsp_options *options)
{
    signal(SIGPIPE, SIG_IGN);
    struct server server = {.channel = channel_new(),
                            .workspace = workspace_new(),
                            .debounce = USUAL_DEBOUNCE_MILLISECONDS * G_TIME_SPAN_MILLISECOND};
    server.scheduler = scheduler_new(options, &server.workspace, &server.channel);
    while (!server.must_exit) {
        channel_receive(&server.channel);
        g_autoptr(Message) message = g_queue_pop_head(&server.channel.inbox);
        if (message)
            handle(&server, message);
        else if (server.channel.is_closed)
            break;
        else
            work_and_wait(&server);
    }
    json_decref(server.capabilities);
    scheduler_free(server.scheduler);
    workspace_clear(&server.workspace);
    channel_clear(&server.channel);
    return server.stage == STAGE_SHUT_DOWN ? EXIT_SUCCESS : EXIT_FAILURE;
}
