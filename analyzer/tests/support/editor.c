#include "support/editor.h"

#include <check.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only ends a wait that is in vain. */
enum { PATIENCE_MILLISECONDS = 60000 };

static json_t *parse_quoted(const char *text)
{
    g_autofree char *proper = g_strdelimit(g_strdup(text), "'", '"');
    json_t *value = json_loads(proper, JSON_DECODE_ANY, NULL);
    ck_assert_msg(value, "not JSON: %s", proper);
    return value;
}

struct editor *editor_launch(const char *option)
{
    struct editor *editor = g_new0(struct editor, 1);
    editor->framer = framer_new();
    editor->published = json_array();
    editor->applied = json_array();
    const char *argv[] = {COROLINT_PROGRAM, "lsp", option, NULL};
    ck_assert(g_spawn_async_with_pipes(NULL, (char **)argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                       &editor->server, &editor->input, &editor->output, NULL, NULL));
    return editor;
}

struct editor *editor_start(const char *parameters)
{
    struct editor *editor = editor_launch(NULL);
    g_autoptr(json_t) response = editor_request(editor, "initialize", parse_quoted(parameters));
    ck_assert(json_is_object(json_at(response, "result.capabilities")));
    editor_notify(editor, "initialized", json_object());
    return editor;
}

int editor_wait(struct editor *editor)
{
    close(editor->input);
    int status = 0;
    ck_assert_int_eq(waitpid(editor->server, &status, 0), editor->server);
    ck_assert(WIFEXITED(status));
    close(editor->output);
    framer_clear(&editor->framer);
    json_decref(editor->published);
    json_decref(editor->applied);
    g_free(editor);
    return WEXITSTATUS(status);
}

void editor_stop(struct editor *editor)
{
    g_autoptr(json_t) response = editor_request(editor, "shutdown", NULL);
    ck_assert(json_is_null(json_at(response, "result")));
    editor_notify(editor, "exit", NULL);
    ck_assert_int_eq(editor_wait(editor), 0);
}

void editor_write(struct editor *editor, const char *bytes)
{
    ck_assert_int_eq(write(editor->input, bytes, strlen(bytes)), (ssize_t)strlen(bytes));
}

void editor_send(struct editor *editor, const char *body)
{
    g_autofree char *frame = g_strdup_printf("Content-Length: %zu\r\n\r\n%s", strlen(body), body);
    editor_write(editor, frame);
}

static void send_call(struct editor *editor, json_t *id, const char *method, json_t *params)
{
    g_autoptr(json_t) call =
        json_pack("{s:s, s:o*, s:s, s:o*}", "jsonrpc", "2.0", "id", id, "method", method, "params", params);
    g_autofree char *body = json_dumps(call, 0);
    editor_send(editor, body);
}

void editor_notify(struct editor *editor, const char *method, json_t *params)
{
    send_call(editor, NULL, method, params);
}

/* A response, or NULL after a notification. */
static json_t *read_message(struct editor *editor)
{
    const char *body = NULL;
    size_t length = 0;
    for (enum frame_status status; (status = framer_next(&editor->framer, &body, &length)) != FRAME_READY;) {
        ck_assert_int_eq(status, FRAME_WANTING);
        if (poll(&(struct pollfd){.fd = editor->output, .events = POLLIN}, 1, PATIENCE_MILLISECONDS) != 1)
            ck_abort_msg("the server is silent after %.3000s", json_dumps(editor->published, 0));
        char bytes[BUFSIZ];
        ssize_t count = read(editor->output, bytes, sizeof bytes);
        ck_assert_msg(count > 0, "the server has ended");
        framer_feed(&editor->framer, bytes, (size_t)count);
    }
    g_autoptr(json_t) message = json_loadb(body, length, 0, NULL);
    ck_assert_pstr_eq(json_string_value(json_at(message, "jsonrpc")), "2.0");
    if (!json_at(message, "method"))
        return g_steal_pointer(&message);
    if (g_str_equal(json_string_value(json_at(message, "method")), "workspace/applyEdit")) {
        json_array_append(editor->applied, json_at(message, "params"));
        return NULL;
    }
    ck_assert_pstr_eq(json_string_value(json_at(message, "method")), "textDocument/publishDiagnostics");
    json_array_append(editor->published, json_at(message, "params"));
    return NULL;
}

json_t *editor_next_response(struct editor *editor)
{
    json_t *response = NULL;
    while (!response)
        response = read_message(editor);
    ck_assert(!json_at(response, "result") != !json_at(response, "error"));
    return response;
}

void editor_ask(struct editor *editor, const char *method, json_t *params)
{
    send_call(editor, json_integer(++editor->last_id), method, params);
}

json_t *editor_request(struct editor *editor, const char *method, json_t *params)
{
    editor_ask(editor, method, params);
    json_t *response = editor_next_response(editor);
    ck_assert_int_eq(json_integer_value(json_at(response, "id")), editor->last_id);
    return response;
}

json_t *uri_of(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *uri = g_filename_to_uri(absolute, NULL, NULL);
    return json_string(uri);
}

json_t *range_json(int line, int character, int end_line, int end_character)
{
    return json_pack("{s:{s:i, s:i}, s:{s:i, s:i}}", "start", "line", line, "character", character, "end",
                     "line", end_line, "character", end_character);
}

void editor_open(struct editor *editor, const char *path, const char *text)
{
    editor_notify(editor, "textDocument/didOpen",
                  json_pack("{s:{s:o, s:s, s:I, s:s}}", "textDocument", "uri", uri_of(path), "languageId", "",
                            "version", ++editor->last_version, "text", text));
}

void editor_change(struct editor *editor, const char *path, json_t *range, const char *text)
{
    editor_notify(editor, "textDocument/didChange",
                  json_pack("{s:{s:o, s:I}, s:[{s:o*, s:s}]}", "textDocument", "uri", uri_of(path), "version",
                            ++editor->last_version, "contentChanges", "range", range, "text", text));
}

json_t *editor_await(struct editor *editor, const char *path, size_t count)
{
    g_autoptr(json_t) uri = uri_of(path);
    for (;;) {
        ck_assert_ptr_null(read_message(editor));
        json_t *last = json_array_get(editor->published, json_array_size(editor->published) - 1);
        if (json_equal(json_at(last, "uri"), uri) && json_array_size(json_at(last, "diagnostics")) == count)
            return json_at(last, "diagnostics");
    }
}

json_t *editor_hover(struct editor *editor, const char *path, int line, int character)
{
    return editor_request(editor, "textDocument/hover",
                          json_pack("{s:{s:o}, s:{s:i, s:i}}", "textDocument", "uri", uri_of(path),
                                    "position", "line", line, "character", character));
}

void editor_ask_for_actions(struct editor *editor, const char *path)
{
    editor_ask(
        editor, "textDocument/codeAction",
        json_pack("{s:{s:o}, s:o}", "textDocument", "uri", uri_of(path), "range", range_json(0, 0, 0, 0)));
}

void editor_settle(struct editor *editor, const char *path)
{
    editor_ask_for_actions(editor, path);
    json_decref(editor_next_response(editor));
}

void assert_json(json_t *value, const char *expected)
{
    g_autoptr(json_t) wanted = parse_quoted(expected);
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY);
    ck_assert_msg(json_equal(value, wanted), "expected %s, not %.2000s", expected, text ? text : "nothing");
}
