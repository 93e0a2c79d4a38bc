/* What the server does during a check that would never end. */
#include "support/editor.h"
#include "support/faults.h"
#include "support/suite.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCAL_LINE = 8 };

static int pipe_end;

/* Edits a.c to include a pipe, and waits until the parser is reading it. */
static struct editor *start_endless_check(void)
{
    g_setenv("COROLINT_STALL_LIMIT", "1000", TRUE);
    ck_assert_int_eq(mkfifo("endless.inc", S_IRWXU), 0);
    struct editor *editor = editor_start("{'initializationOptions': {'debounceMilliseconds': 0}}");
    editor_open(editor, "a.c", FAULTY_FILE);
    editor_await(editor, "a.c", 1);
    editor_change(editor, "a.c", NULL, FAULTY_FILE "#include \"endless.inc\"\n");
    pipe_end = open("endless.inc", O_WRONLY | O_CLOEXEC);
    ck_assert_int_ge(pipe_end, 0);
    return editor;
}

START_TEST(hover_and_shutdown_are_answered)
{
    g_autoptr(Editor) editor = start_endless_check();
    g_autoptr(json_t) hover = editor_hover(editor, "a.c", LOCAL_LINE, 9);
    ASSERT_CONTAINS(json_string_value(json_at(hover, "result.contents.value")), "local-across-await");
}
END_TEST

START_TEST(a_request_that_waits_for_it_can_be_cancelled)
{
    g_autoptr(Editor) editor = start_endless_check();
    editor_ask_for_actions(editor, "a.c");
    json_int_t id = editor->last_id;
    json_decref(editor_hover(editor, "a.c", 0, 0));
    editor_notify(editor, "$/cancelRequest", json_pack("{s:I}", "id", id));
    g_autoptr(json_t) response = editor_next_response(editor);
    ck_assert_int_eq(json_integer_value(json_at(response, "id")), id);
    ck_assert_int_eq(json_integer_value(json_at(response, "error.code")), RPC_CANCELLED);
}
END_TEST

START_TEST(a_newer_edit_ends_it)
{
    g_autoptr(Editor) editor = start_endless_check();
    editor_ask_for_actions(editor, "a.c");
    editor_change(editor, "a.c", NULL, SOUND_FILE);
    g_autoptr(json_t) response = editor_next_response(editor);
    ck_assert_int_eq(json_integer_value(json_at(response, "error.code")), RPC_CONTENT_MODIFIED);
    editor_await(editor, "a.c", 0);
    /* A pipe cannot be opened so once its reader is gone. */
    for (int probe; (probe = open("endless.inc", O_WRONLY | O_NONBLOCK | O_CLOEXEC)) >= 0; close(probe))
        g_usleep(G_TIME_SPAN_MILLISECOND);
}
END_TEST

START_TEST(another_file_is_checked_meanwhile)
{
    g_autoptr(Editor) editor = start_endless_check();
    editor_open(editor, "b.c", FAULTY_FILE);
    editor_await(editor, "b.c", 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lsp slow checks");
    TCase *cases = tcase_create("slow checks");
    tcase_add_checked_fixture(cases, scratch_enter, scratch_leave);
    tcase_add_test(cases, hover_and_shutdown_are_answered);
    tcase_add_test(cases, a_request_that_waits_for_it_can_be_cancelled);
    tcase_add_test(cases, a_newer_edit_ends_it);
    tcase_add_test(cases, another_file_is_checked_meanwhile);
    suite_add_tcase(suite, cases);
    return suite;
}
