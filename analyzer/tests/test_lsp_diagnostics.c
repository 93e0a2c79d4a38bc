/* What the editor is shown as text and disk change. */
#include "support/editor.h"
#include "support/faults.h"
#include "support/suite.h"

#include <glib/gstdio.h>
#include <stdbool.h>

#define AT_ONCE "{'initializationOptions': {'debounceMilliseconds': 0}}"

/* In FAULTY_FILE, from 0. */
enum { LOCAL_LINE = 8, YIELD_LINE = 9, READ_LINE = 10 };

static json_t *only_diagnostic(struct editor *editor, const char *path, const char *code)
{
    json_t *diagnostic = json_array_get(editor_await(editor, path, 1), 0);
    ck_assert_pstr_eq(json_string_value(json_at(diagnostic, "code")), code);
    return diagnostic;
}

static json_t *await_lost_local(struct editor *editor, const char *path)
{
    return only_diagnostic(editor, path, "local-across-await");
}

static void close_file(struct editor *editor, const char *path)
{
    editor_notify(editor, "textDocument/didClose",
                  json_pack("{s:{s:o}}", "textDocument", "uri", uri_of(path)));
}

START_TEST(unsaved_text_is_what_counts)
{
    const char *path = _i == 0 ? "caf\u00E9 bar/a.c" : "a.cpp";
    scratch_write(path, SOUND_FILE);
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, path, FAULTY_FILE);
    json_t *diagnostic = await_lost_local(editor, path);
    assert_json(json_at(diagnostic, "range"),
                "{'start': {'line': 8, 'character': 8}, 'end': {'line': 8, 'character': 13}}");
    assert_json(json_at(diagnostic, "source"), "'corolint'");
    ASSERT_CONTAINS(json_string_value(json_at(diagnostic, "message")), "'total'");
    json_t *suspension = json_at(json_array_get(json_at(diagnostic, "relatedInformation"), 0), "location");
    g_autoptr(json_t) uri = uri_of(path);
    ck_assert(json_equal(json_at(suspension, "uri"), uri));
    ck_assert_int_eq(json_integer_value(json_at(suspension, "range.start.line")), YIELD_LINE);

    editor_change(editor, path, range_json(READ_LINE, 0, READ_LINE + 1, 0), "");
    editor_await(editor, path, 0);
    editor_change(editor, path, NULL, FAULTY_FILE);
    await_lost_local(editor, path);
    close_file(editor, path);
    editor_await(editor, path, 0);
}
END_TEST

START_TEST(columns_count_utf16_units)
{
    g_autoptr(GString) text = g_string_new("\uFEFF" FAULTY_FILE);
    g_string_replace(text, "\n", "\r\n", 0);
    g_string_replace(text, "    int total", "\t/*\U0001F600\u00E9*/ int total", 1);
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, "a.c", text->str);
    assert_json(json_at(await_lost_local(editor, "a.c"), "range.start.character"), "13");
    /* Between the two characters, and then past the end of the line. */
    editor_change(editor, "a.c", range_json(LOCAL_LINE, 5, LOCAL_LINE, 6), "\U0001F600");
    assert_json(json_at(await_lost_local(editor, "a.c"), "range.start.character"), "14");
    editor_change(editor, "a.c", range_json(LOCAL_LINE, 999, LOCAL_LINE, 999),
                  " // corolint: ignore[local-across-await]");
    editor_await(editor, "a.c", 0);
}
END_TEST

START_TEST(safec_is_served_too)
{
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, "job.sc",
                "#include <std/async/coro.h>\n"
                "struct Job { int state; Poll<int> poll(&Context cx); void drop(); };\n"
                "Poll<int> Job::poll(&Context cx) {\n"
                "    ASYNC_BEGIN(self.state, 1)\n"
                "    int total = 1;\n"
                "    ASYNC_YIELD(1)\n"
                "    ASYNC_RETURN(total)\n"
                "    ASYNC_END\n"
                "}\n"
                "void Job::drop() { self.state = ASYNC_DONE; }\n");
    assert_json(json_at(await_lost_local(editor, "job.sc"), "range.start.line"), "4");
}
END_TEST

START_TEST(a_burst_of_edits_is_checked_once)
{
    enum { EDITS = 50 };
    g_autoptr(Editor) editor = editor_start("{'initializationOptions': {'debounceMilliseconds': 60000}}");
    editor_open(editor, "a.c", FAULTY_FILE);
    await_lost_local(editor, "a.c");
    for (int i = 0; i < EDITS; i++)
        editor_change(editor, "a.c", range_json(0, 0, 0, 0), "\n");
    /* Hover follows the moved code, and causes no check. */
    g_autoptr(json_t) response = editor_hover(editor, "a.c", LOCAL_LINE + EDITS, 9);
    ck_assert(json_is_object(json_at(response, "result")));
    ck_assert_uint_eq(json_array_size(editor->published), 1);
    editor_settle(editor, "a.c");
    ck_assert_uint_eq(json_array_size(editor->published), 2);
    ck_assert_int_eq(json_integer_value(json_at(json_array_get(editor->published, 1), "version")), 1 + EDITS);
}
END_TEST

START_TEST(half_typed_code_never_floods_the_file)
{
    static const char whole[] = FAULTY_FILE LOSING("other", "count");
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    scratch_write("a.c", "");
    editor_open(editor, "a.c", "");
    for (size_t typed = strlen(THREAD_MACROS); typed < sizeof whole; typed++) {
        g_autofree char *text = g_strndup(whole, typed);
        editor_change(editor, "a.c", NULL, text);
        editor_settle(editor, "a.c");
    }
    for (size_t i = 0; i < json_array_size(editor->published); i++)
        ck_assert_uint_le(json_array_size(json_at(json_array_get(editor->published, i), "diagnostics")), 3);
    editor_change(editor, "a.c", NULL,
                  THREAD_MACROS COMMENTED("sum", "total", "1 b; 2 d; 3 f; 4 h;\n5 j;\n", ""));
    editor_settle(editor, "a.c");
    json_t *last = json_array_get(editor->published, json_array_size(editor->published) - 1);
    g_autofree char *shown = json_dumps(last, 0);
    ASSERT_CONTAINS(shown, "not checked: ");
    ck_assert_uint_le(json_array_size(json_at(last, "diagnostics")), 2);
}
END_TEST

#define TASK_WITH(body) "int task(int *at)\n{\n    OPEN(at);\n" body "\n    CLOSE;\n}\n"

START_TEST(precompiled_headers_still_count)
{
    static const char macros[] = "#define OPEN(at) switch (*(at)) { case 0:\n"
                                 "#define STEP(at) *(at) = __LINE__; return 0; case __LINE__:\n"
                                 "#define REST(at) do { STEP(at); } while (0)\n"
                                 "#define CLOSE } return 1\n"
                                 "#if 0\n#define REST(at)\n#endif\n";
    scratch_write("macros.h", macros);
    scratch_write("task.h", FAULTY_FILE);
    const char *top = _i == 0 ? "#include \"macros.h\"\n" : macros;
    g_autofree char *sound = g_strconcat("#include \"task.h\"\n", top, TASK_WITH("REST(at);"), NULL);
    scratch_write("a.c", sound); /* or nothing is precompiled */
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, "a.c", sound);
    for (int edits = 0; edits < 3; edits++) {
        await_lost_local(editor, "task.h");
        editor_change(editor, "a.c", range_json(999, 0, 999, 0), "\n");
    }
    await_lost_local(editor, "task.h");
    g_autofree char *twice =
        g_strconcat("#include \"task.h\"\n", top, TASK_WITH("REST(at); REST(at);"), NULL);
    editor_change(editor, "a.c", NULL, twice);
    only_diagnostic(editor, "a.c", "duplicate-point");
    g_autofree char *broken =
        g_strconcat("#include \"task.h\"\n", top, TASK_WITH("if (1 +) REST(at);"), NULL);
    editor_change(editor, "a.c", NULL, broken);
    only_diagnostic(editor, "a.c", "incomplete");
}
END_TEST

#define SDK_TASK(first, last) \
    "#include <sdk.h>\n" THREAD_MACROS \
    "int task(int *at, int *out)\n{\n    BEGIN(at);\n    int total = *out;\n" \
    "    sdk_count_t n = SDK_ONE;\n" first "\n    YIELD(at);\n" last "\n    END(at);\n}\n"

START_TEST(edits_are_followed_in_a_file_that_needs_stand_ins)
{
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    scratch_write("a.c", SDK_TASK("", ""));
    editor_open(editor, "a.c", SDK_TASK("", ""));
    editor_await(editor, "a.c", 0);
    for (int round = 0; round < 2; round++) {
        editor_change(editor, "a.c", NULL, SDK_TASK("", "*out = total + SDK_ONE;"));
        await_lost_local(editor, "a.c");
        editor_change(editor, "a.c", NULL,
                      SDK_TASK("sdk_other_t *other = sdk_get();", "*out = total + SDK_TWO;"));
        await_lost_local(editor, "a.c");
        editor_change(editor, "a.c", NULL, SDK_TASK("*out = total + SDK_TWO;", ""));
        editor_await(editor, "a.c", 0);
    }
}
END_TEST

START_TEST(the_server_outlives_a_crash)
{
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, "a.c", FAULTY_FILE "#pragma clang __debug crash\n");
    ASSERT_CONTAINS(json_string_value(json_at(only_diagnostic(editor, "a.c", "incomplete"), "message")),
                    "crashed");
    editor_change(editor, "a.c", NULL, FAULTY_FILE);
    await_lost_local(editor, "a.c");
}
END_TEST

/* Skips what was published before the change was seen. */
static json_t *await_code(struct editor *editor, const char *code)
{
    for (;;) {
        json_t *diagnostic = json_array_get(editor_await(editor, "a.c", 1), 0);
        if (g_str_equal(json_string_value(json_at(diagnostic, "code")), code))
            return diagnostic;
    }
}

START_TEST(a_changed_config_is_noticed_unprompted)
{
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, "a.c", FAULTY_FILE);
    await_lost_local(editor, "a.c");
    scratch_write(".corolint.yaml", "rules: {local-across-await: off}\n");
    editor_await(editor, "a.c", 0);
    scratch_write(".corolint.yaml", "rulez: {}\n");
    editor_notify(editor, "workspace/didChangeWatchedFiles", json_object());
    ASSERT_CONTAINS(json_string_value(json_at(await_code(editor, "incomplete"), "message")), "rulez");
    scratch_write(".corolint.yaml", "severities: {local-across-await: warning}\n");
    editor_notify(editor, "workspace/didChangeWatchedFiles", json_object());
    assert_json(json_at(await_code(editor, "local-across-await"), "severity"), "2");
}
END_TEST

#define OPTIONAL_FAULT \
    "#include \"option.h\"\n" \
    "#ifndef FAULTY\n#define FAULTY 0\n#endif\n" PAUSING("if (FAULTY) YIELD(at);")

START_TEST(changed_flags_and_headers_are_noticed)
{
    scratch_write("a.c", OPTIONAL_FAULT);
    scratch_write("option.h", "");
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, "a.c", OPTIONAL_FAULT);
    editor_await(editor, "a.c", 0);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *database = g_strdup_printf(
        "[{\"directory\": \"%s\", \"file\": \"a.c\", \"command\": \"cc -DFAULTY a.c\"}]", here);
    scratch_write("compile_commands.json", database);
    await_lost_local(editor, "a.c");
    scratch_write("option.h", "#undef FAULTY\n");
    editor_await(editor, "a.c", 0);
}
END_TEST

START_TEST(a_header_that_comes_to_be_found_first_is_noticed)
{
    scratch_write(".corolint.yaml", "flags: [-Ifirst, -Isecond]\n");
    scratch_write("a.c", OPTIONAL_FAULT);
    scratch_write("first/other.h", "");
    scratch_write("second/option.h", "");
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, "a.c", OPTIONAL_FAULT);
    for (int edits = 0; edits < 3; edits++) {
        editor_change(editor, "a.c", range_json(1, 0, 1, 0), "int unused;\n");
        editor_settle(editor, "a.c");
    }
    scratch_write("first/option.h", "#define FAULTY 1\n");
    await_lost_local(editor, "a.c");
}
END_TEST

START_TEST(an_unsaved_header_counts_until_it_is_closed)
{
    scratch_write("a.c", OPTIONAL_FAULT);
    scratch_write("option.h", "");
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, "a.c", OPTIONAL_FAULT);
    editor_open(editor, "option.h", "");
    editor_change(editor, "option.h", NULL, "#define FAULTY 1\n");
    await_lost_local(editor, "a.c");
    close_file(editor, "option.h");
    editor_await(editor, "a.c", 0);
}
END_TEST

START_TEST(a_finding_in_a_header_goes_to_the_header)
{
    scratch_write("real/task.h", FAULTY_FILE);
    scratch_write("real/a.c", "");
    ck_assert_int_eq(symlink("real", "link"), 0);
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, "link/a.c", "#include \"task.h\"\n");
    await_lost_local(editor, "link/task.h");
    editor_change(editor, "link/a.c", NULL, "");
    editor_await(editor, "link/task.h", 0);
}
END_TEST

START_TEST(a_database_that_is_missing_is_shown_and_awaited)
{
    g_autoptr(Editor) editor = editor_launch("-pbuild");
    json_decref(editor_request(editor, "initialize", NULL));
    editor_open(editor, "a.c", FAULTY_FILE);
    ASSERT_CONTAINS(json_string_value(json_at(await_code(editor, "incomplete"), "message")), "build");
    scratch_write("build/compile_commands.json", "[]");
    await_code(editor, "local-across-await");
}
END_TEST

START_TEST(a_database_that_the_config_names_is_awaited)
{
    scratch_write(".corolint.yaml", "databases: [out]\n");
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, "a.c", FAULTY_FILE);
    await_code(editor, "incomplete");
    scratch_write("out/compile_flags.txt", "-DX\n");
    await_code(editor, "local-across-await");
}
END_TEST

START_TEST(a_finding_of_another_configuration_names_it)
{
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, "a.c", PAUSING("#ifdef SLOW\nYIELD(at);\n#endif"));
    ASSERT_CONTAINS(json_string_value(json_at(await_lost_local(editor, "a.c"), "message")), "-DSLOW");
}
END_TEST

static char *long_text(const char *code)
{
    g_autofree char *filler = g_strnfill(10000, '\n');
    return g_strconcat(code, filler, NULL);
}

START_TEST(in_a_long_file_other_configurations_follow_the_first)
{
    g_autofree char *clean = long_text(PAUSING("#ifdef SLOW\n;\n#endif"));
    g_autofree char *faulty = long_text(PAUSING("#ifdef SLOW\nYIELD(at);\n#endif"));
    g_autofree char *still_faulty = g_strconcat("\n", faulty, NULL);
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    editor_open(editor, "a.c", clean);
    editor_await(editor, "a.c", 0);
    editor_change(editor, "a.c", NULL, faulty);
    json_t *line = json_at(json_array_get(editor_await(editor, "a.c", 1), 0), "range.start.line");
    ck_assert_uint_eq(json_array_size(editor->published), 3);
    /* The finding moves with its line, and is never away for a moment. */
    editor_change(editor, "a.c", NULL, still_faulty);
    json_t *moved = json_at(json_array_get(editor_await(editor, "a.c", 1), 0), "range.start.line");
    ck_assert_int_eq(json_integer_value(moved), json_integer_value(line) + 1);
    editor_settle(editor, "a.c");
    ck_assert_uint_eq(json_array_size(editor->published), 4);
}
END_TEST

START_TEST(a_caller_is_checked_again_when_its_callee_is_saved)
{
    static const char caller[] = THREAD_MACROS "void settle(void);\nint task(int *at)\n{\n    BEGIN(at);\n"
                                               "    settle();\n    YIELD(at);\n    END(at);\n}\n";
    static const char quick[] = "void settle(void) {}\n";
    static const char blocking[] = "#include <unistd.h>\nvoid settle(void) { sleep(1); }\n";
    bool is_open = _i == 1;
    scratch_write("a.c", caller);
    scratch_write("b.c", quick);
    g_autoptr(Editor) editor = editor_start(AT_ONCE);
    if (is_open)
        editor_open(editor, "b.c", quick);
    editor_open(editor, "a.c", caller);
    editor_await(editor, "a.c", 0);
    for (size_t findings = 2; findings-- > 0;) {
        const char *callee = findings > 0 ? blocking : quick;
        if (is_open)
            editor_change(editor, "b.c", NULL, callee);
        scratch_write("b.c", callee);
        editor_notify(editor, is_open ? "textDocument/didSave" : "workspace/didChangeWatchedFiles",
                      json_object());
        editor_await(editor, "a.c", findings);
    }
}
END_TEST

START_TEST(hover_explains_findings_and_lists_live_locals)
{
    g_autoptr(Editor) editor =
        editor_start("{'capabilities': {'textDocument': {'hover': {'contentFormat': ['markdown']}}}}");
    editor_open(editor, "a.c", THREAD_MACROS LOSING("sum", "my_total"));
    await_lost_local(editor, "a.c");
    g_autoptr(json_t) finding = editor_hover(editor, "a.c", LOCAL_LINE, 9);
    const char *explanation = json_string_value(json_at(finding, "result.contents.value"));
    ASSERT_CONTAINS(explanation, "**local-across-await**");
    ASSERT_CONTAINS(explanation, "'my\\_total'");
    g_autoptr(json_t) suspension = editor_hover(editor, "a.c", YIELD_LINE, 6);
    ASSERT_CONTAINS(json_string_value(json_at(suspension, "result.contents.value")), "`my_total`");
    g_autoptr(json_t) elsewhere = editor_hover(editor, "a.c", 0, 3);
    assert_json(json_at(elsewhere, "result"), "null");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lsp diagnostics");
    TCase *cases = tcase_create("diagnostics");
    tcase_add_checked_fixture(cases, scratch_enter, scratch_leave);
    tcase_add_loop_test(cases, unsaved_text_is_what_counts, 0, 2);
    tcase_add_test(cases, columns_count_utf16_units);
    tcase_add_test(cases, safec_is_served_too);
    tcase_add_test(cases, a_burst_of_edits_is_checked_once);
    tcase_add_test(cases, half_typed_code_never_floods_the_file);
    tcase_add_loop_test(cases, precompiled_headers_still_count, 0, 2);
    tcase_add_test(cases, edits_are_followed_in_a_file_that_needs_stand_ins);
    tcase_add_test(cases, the_server_outlives_a_crash);
    tcase_add_test(cases, a_changed_config_is_noticed_unprompted);
    tcase_add_test(cases, changed_flags_and_headers_are_noticed);
    tcase_add_test(cases, a_header_that_comes_to_be_found_first_is_noticed);
    tcase_add_test(cases, an_unsaved_header_counts_until_it_is_closed);
    tcase_add_test(cases, a_finding_in_a_header_goes_to_the_header);
    tcase_add_test(cases, a_database_that_is_missing_is_shown_and_awaited);
    tcase_add_test(cases, a_database_that_the_config_names_is_awaited);
    tcase_add_test(cases, a_finding_of_another_configuration_names_it);
    tcase_add_test(cases, in_a_long_file_other_configurations_follow_the_first);
    tcase_add_loop_test(cases, a_caller_is_checked_again_when_its_callee_is_saved, 0, 2);
    tcase_add_test(cases, hover_explains_findings_and_lists_live_locals);
    suite_add_tcase(suite, cases);
    return suite;
}
