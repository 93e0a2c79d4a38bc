/* The server's manners: framing, errors and its life cycle. */
#include "support/editor.h"
#include "support/scratch.h"
#include "support/suite.h"

static void assert_refusal(json_t *response, const char *id, enum rpc_error code)
{
    assert_json(json_at(response, "id"), id);
    ck_assert_int_eq(json_integer_value(json_at(response, "error.code")), code);
    ck_assert(json_string_length(json_at(response, "error.message")) > 0);
    json_decref(response);
}

static const struct {
    const char *body, *id;
    enum rpc_error code;
} bad_messages[] = {
    {"{\"id\": 1, \"method\": ", "null", RPC_PARSE_ERROR},
    {"", "null", RPC_PARSE_ERROR},
    {"\xFF\xFE", "null", RPC_PARSE_ERROR},
    {"[]", "null", RPC_INVALID_REQUEST},
    {"7", "null", RPC_INVALID_REQUEST},
    {"{\"id\": 5}", "5", RPC_INVALID_REQUEST},
    {"{\"id\": {}, \"method\": \"shutdown\"}", "null", RPC_INVALID_REQUEST},
    {"{\"id\": 6, \"method\": \"initialize\"}", "6", RPC_INVALID_REQUEST},
    {"{\"id\": \"x\", \"method\": \"nonsense\"}", "'x'", RPC_METHOD_NOT_FOUND},
    {"{\"id\": 7, \"method\": \"$/nonsense\"}", "7", RPC_METHOD_NOT_FOUND},
    {"{\"id\": 8, \"method\": \"textDocument/hover\", \"params\": 3}", "8", RPC_INVALID_PARAMS},
    {"{\"id\": 9, \"method\": \"codeAction/resolve\"}", "9", RPC_INVALID_PARAMS},
};

START_TEST(a_bad_message_gets_its_error_and_the_server_carries_on)
{
    g_autoptr(Editor) editor = editor_start("{}");
    for (size_t i = 0; i < G_N_ELEMENTS(bad_messages); i++) {
        editor_send(editor, bad_messages[i].body);
        assert_refusal(editor_next_response(editor), bad_messages[i].id, bad_messages[i].code);
    }
}
END_TEST

START_TEST(a_bad_header_costs_one_message)
{
    static const char *const frames[] = {
        "Content-Type: text\r\n\r\n{}",
        "Content-Length: -1\r\n\r\n{}",
        "Content-Length: 99999999999999999999\r\n\r\n{}",
        "Content-Length: 3\r\n\r\n{\"too\": \"long\"}",
    };
    g_autoptr(Editor) editor = editor_start("{}");
    for (size_t i = 0; i < G_N_ELEMENTS(frames); i++) {
        editor_write(editor, frames[i]);
        assert_refusal(editor_next_response(editor), "null", RPC_PARSE_ERROR);
    }
}
END_TEST

START_TEST(frames_may_come_in_any_pieces)
{
    static const char stream[] =
        "content-length:2\r\nContent-Type: x\r\n\r\n{}Content-Length: 4\n\n\xC3\xA9\r\n";
    struct framer framer = framer_new();
    g_autoptr(GString) bodies = g_string_new(NULL);
    for (const char *at = stream; *at; at++) {
        framer_feed(&framer, at, 1);
        const char *body;
        size_t length;
        if (framer_next(&framer, &body, &length) == FRAME_READY)
            g_string_append_c(g_string_append_len(bodies, body, (gssize)length), '|');
    }
    ck_assert_str_eq(bodies->str, "{}|\xC3\xA9\r\n|");
    framer_clear(&framer);
}
END_TEST

START_TEST(broken_unicode_does_not_lose_an_edit)
{
    static const char body[] =
        "{\"method\": \"m\", \"params\": \"\\ud83d \\ud83d\\ude00 \\uDE00 \xE9 \\\\ud800\"}";
    g_autoptr(Message) message = message_parse(body, strlen(body));
    ck_assert_pstr_eq(json_string_value(message->params), "\uFFFD \U0001F600 \uFFFD \uFFFD \\ud800");
}
END_TEST

START_TEST(what_needs_no_answer_gets_none)
{
    g_autoptr(Editor) editor = editor_start("{}");
    editor_notify(editor, "nonsense", NULL);
    editor_notify(editor, "textDocument/didOpen", json_integer(1));
    editor_notify(editor, "textDocument/didClose", NULL);
    editor_notify(editor, "$/cancelRequest", NULL);
    editor_change(editor, "never-opened.c", NULL, "");
    editor_send(editor, "{\"id\": 1, \"result\": null}");
    g_autoptr(json_t) hover =
        editor_request(editor, "textDocument/hover",
                       json_pack("{s:{s:o}}", "textDocument", "uri", uri_of("never-opened.c")));
    assert_json(json_at(hover, "result"), "null");
    assert_json(editor->published, "[]");
}
END_TEST

START_TEST(a_waiting_request_can_be_cancelled)
{
    g_autoptr(Editor) editor = editor_start("{}");
    editor_write(editor, "Content-Length: 28\r\n\r\n{\"id\":9,\"method\":\"shutdown\"}"
                         "Content-Length: 46\r\n\r\n{\"method\":\"$/cancelRequest\",\"params\":{\"id\":9}}");
    assert_refusal(editor_next_response(editor), "9", RPC_CANCELLED);
}
END_TEST

START_TEST(requests_belong_between_initialize_and_shutdown)
{
    struct editor *editor = editor_launch(NULL);
    editor_open(editor, "a.c", "int a;");
    assert_refusal(editor_request(editor, "shutdown", NULL), "1", RPC_NOT_INITIALIZED);
    assert_refusal(editor_request(editor, "nonsense", NULL), "2", RPC_NOT_INITIALIZED);
    json_decref(editor_request(editor, "initialize", NULL));
    json_decref(editor_request(editor, "shutdown", NULL));
    assert_refusal(editor_request(editor, "textDocument/hover", NULL), "5", RPC_INVALID_REQUEST);
    assert_json(editor->published, "[]");
    editor_notify(editor, "exit", NULL);
    ck_assert_int_eq(editor_wait(editor), 0);
}
END_TEST

START_TEST(an_end_without_shutdown_is_a_failure)
{
    struct editor *editor = editor_start("{}");
    if (_i == 0)
        editor_notify(editor, "exit", NULL);
    else
        editor_write(editor, "Content-Length: 100\r\n\r\n{");
    ck_assert_int_eq(editor_wait(editor), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lsp protocol");
    TCase *cases = tcase_create("protocol");
    tcase_add_checked_fixture(cases, scratch_enter, scratch_leave);
    tcase_add_test(cases, a_bad_message_gets_its_error_and_the_server_carries_on);
    tcase_add_test(cases, a_bad_header_costs_one_message);
    tcase_add_test(cases, frames_may_come_in_any_pieces);
    tcase_add_test(cases, broken_unicode_does_not_lose_an_edit);
    tcase_add_test(cases, what_needs_no_answer_gets_none);
    tcase_add_test(cases, a_waiting_request_can_be_cancelled);
    tcase_add_test(cases, requests_belong_between_initialize_and_shutdown);
    tcase_add_loop_test(cases, an_end_without_shutdown_is_a_failure, 0, 2);
    suite_add_tcase(suite, cases);
    return suite;
}
