/* Code actions, carried out as an editor would, and in a real Neovim. */
#include "lsp/view.h"
#include "support/editor.h"
#include "support/faults.h"
#include "support/suite.h"

#define STATE_HEADER \
    "\uFEFF#include <std/async/coro.h>\r\n" \
    "/* \U0001F600 */ struct sum {\r\n" \
    "    ASYNC_FUTURE(int);\r\n" \
    "    int state;\r\n" \
    "};\r\n"

#define TWO_LOCALS \
    "#include \"sum.h\"\n" \
    "enum async_poll sum_poll(struct sum *self, struct async_context *cx)\n" \
    "{\n" \
    "    ASYNC_BEGIN(self->state, 1);\n" \
    "    /* \U0001F600 */ int total = 1;\n" \
    "    int more = 2;\n" \
    "    ASYNC_YIELD(1);\n" \
    "    ASYNC_RETURN(total + more);\n" \
    "    ASYNC_END;\n" \
    "}\n" \
    "void sum_drop(struct sum *self)\n" \
    "{\n" \
    "    self->state = ASYNC_DONE;\n" \
    "}\n"

#define TAKING_LITERALS(more) "'textDocument': {'codeAction': {'codeActionLiteralSupport': {}" more "}}"
#define USUAL_EDITOR "{'capabilities': {" TAKING_LITERALS(", 'isPreferredSupport': true") "}}"

enum { TOTAL_LINE = 4, FAULTY_FILE_LINE = 8 };

static struct editor *open_file(const char *parameters, const char *text, size_t findings)
{
    scratch_write("sum.h", STATE_HEADER);
    scratch_write("a.c", text);
    struct editor *editor = editor_start(parameters);
    editor_open(editor, "a.c", text);
    editor_await(editor, "a.c", findings);
    return editor;
}

/* `only` may be NULL. */
static json_t *actions_on_line(struct editor *editor, int line, const char *only)
{
    g_autoptr(json_t) response =
        editor_request(editor, "textDocument/codeAction",
                       json_pack("{s:{s:o}, s:o, s:{s:[], s:o*}}", "textDocument", "uri", uri_of("a.c"),
                                 "range", range_json(line, 0, line, 0), "context", "diagnostics", "only",
                                 only ? json_pack("[s]", only) : NULL));
    return json_incref(json_at(response, "result"));
}

static json_t *action_titled(const json_t *actions, const char *words)
{
    for (size_t i = 0; i < json_array_size(actions); i++) {
        if (strstr(json_string_value(json_at(json_array_get(actions, i), "title")), words))
            return json_array_get(actions, i);
    }
    return NULL;
}

static void edit_file(const char *uri, const json_t *edits)
{
    g_autofree char *path = g_filename_from_uri(uri, NULL, NULL);
    g_autoptr(Source) source = source_read(path, NULL, NULL);
    g_autoptr(GString) text = g_string_new(source->text);
    for (size_t i = json_array_size(edits); i-- > 0;) {
        json_t *edit = json_array_get(edits, i);
        struct span span;
        ck_assert(view_span((struct view){source, false}, json_at(edit, "range"), &span));
        g_string_erase(text, span.begin, span.end - span.begin);
        g_string_insert(text, span.begin, json_string_value(json_at(edit, "newText")));
    }
    scratch_write(path, text->str);
}

/* Makes the edits on the disk, and expects so many findings to be left. */
static void carry_out(struct editor *editor, json_t *action, size_t findings)
{
    ck_assert(json_is_object(json_at(action, "edit")));
    json_t *changes = json_at(action, "edit.changes");
    for (void *entry = json_object_iter(changes); entry; entry = json_object_iter_next(changes, entry))
        edit_file(json_object_iter_key(entry), json_object_iter_value(entry));
    const json_t *versioned = json_at(action, "edit.documentChanges");
    for (size_t i = 0; i < json_array_size(versioned); i++) {
        json_t *change = json_array_get(versioned, i);
        edit_file(json_string_value(json_at(change, "textDocument.uri")), json_at(change, "edits"));
    }
    g_autofree char *text = scratch_read("a.c");
    editor_change(editor, "a.c", NULL, text);
    editor_await(editor, "a.c", findings);
}

START_TEST(a_quick_fix_cures_its_own_finding)
{
    g_autoptr(Editor) editor = open_file(USUAL_EDITOR, TWO_LOCALS, 2);
    g_autoptr(json_t) actions = actions_on_line(editor, TOTAL_LINE, "quickfix");
    json_t *fix = json_array_get(actions, 0);
    assert_json(json_at(fix, "isPreferred"), "true");
    assert_json(json_at(json_array_get(json_at(fix, "diagnostics"), 0), "code"), "'local-across-await'");
    ck_assert_ptr_nonnull(action_titled(actions, "Fix all"));
    carry_out(editor, fix, 1);
    EXPECT_FINDINGS(1, "a.c:6:local-across-await", "a.c");
    g_autoptr(json_t) elsewhere = actions_on_line(editor, 0, "quickfix");
    assert_json(elsewhere, "[]");
}
END_TEST

START_TEST(an_editor_that_takes_no_literals_gets_commands)
{
    g_autoptr(Editor) editor =
        open_file("{'capabilities': {'workspace': {'applyEdit': true}}}", TWO_LOCALS, 2);
    g_autoptr(json_t) actions = actions_on_line(editor, TOTAL_LINE, NULL);
    json_t *command = action_titled(actions, "Fix all");
    ck_assert(json_is_string(json_at(command, "command")) && !json_at(command, "edit"));
    json_decref(editor_request(editor, "workspace/executeCommand", json_incref(command)));
    carry_out(editor, json_array_get(editor->applied, 0), 0);
}
END_TEST

START_TEST(fix_all_gives_what_the_command_does)
{
    static const char *const editors[] = {
        USUAL_EDITOR,
        "{'capabilities': {'workspace': {'workspaceEdit': {'documentChanges': true}}," TAKING_LITERALS(
            ", 'dataSupport': true, 'resolveSupport': {'properties': ['edit']}") "}}",
    };
    scratch_write("command/sum.h", STATE_HEADER);
    scratch_write("command/a.c", TWO_LOCALS);
    shell("\"$0\" --fix command/a.c");
    g_autoptr(Editor) editor = open_file(editors[_i], TWO_LOCALS, 2);
    g_autoptr(json_t) actions = actions_on_line(editor, 0, "source.fixAll");
    ck_assert_uint_eq(json_array_size(actions), 1);
    json_t *action = json_array_get(actions, 0);
    ck_assert_int_eq(json_at(action, "edit") == NULL, _i);
    g_autoptr(json_t) resolved = editor_request(editor, "codeAction/resolve", json_incref(action));
    carry_out(editor, json_at(resolved, "result"), 0);
    shell("cmp a.c command/a.c; cmp sum.h command/sum.h");
    g_autoptr(json_t) late = editor_request(editor, "codeAction/resolve", json_incref(action));
    ck_assert_int_eq(json_integer_value(json_at(late, "error.code")), _i ? RPC_CONTENT_MODIFIED : 0);
}
END_TEST

START_TEST(an_unsafe_fix_is_marked_and_left_out_of_fix_all)
{
    g_autoptr(Editor) editor = open_file(USUAL_EDITOR, FAULTY_FILE, 1);
    g_autoptr(json_t) actions = actions_on_line(editor, FAULTY_FILE_LINE, NULL);
    ck_assert_ptr_null(action_titled(actions, "Fix all"));
    assert_json(json_at(action_titled(actions, "(unsafe: all instances"), "isPreferred"), "false");
    carry_out(editor, action_titled(actions, "(unsafe: all instances"), 0);
}
END_TEST

START_TEST(a_suppression_silences_its_finding)
{
    g_autoptr(GString) text = g_string_new(TWO_LOCALS);
    g_string_replace(text, "\n", "\r\n", 0);
    g_autoptr(Editor) editor = open_file(USUAL_EDITOR, text->str, 2);
    g_autoptr(json_t) actions = actions_on_line(editor, TOTAL_LINE, NULL);
    carry_out(editor, action_titled(actions, _i ? "in this file" : "on this line"), _i ? 0 : 1);
    g_autofree char *suppressed = scratch_read("a.c");
    ASSERT_CONTAINS(suppressed, _i ? "/* corolint: ignore-file[local-across-await] */\r\n#include"
                                   : "\r\n    /* corolint: ignore[local-across-await] */\r\n    /* ");
}
END_TEST

START_TEST(neovim_shows_a_finding_and_applies_its_fix)
{
    scratch_write("sum.h", STATE_HEADER);
    scratch_write("a.c", TWO_LOCALS);
    g_autofree char *program_folder = g_path_get_dirname(COROLINT_PROGRAM);
    g_autofree char *path = g_strconcat(program_folder, ":", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, TRUE);
    g_setenv("XDG_STATE_HOME", g_getenv("XDG_CACHE_HOME"), TRUE);
    g_setenv("EDITOR_TEST", PROJECT_ROOT "/analyzer/tests/neovim_test.lua", TRUE);
    static const char set_up[] = PROJECT_ROOT "/scripts/editors/neovim.lua";
    g_auto(Outcome) neovim = RUN("nvim", "--headless", "-n", "-i", "NONE", "-u", set_up, "-c",
                                 "lua dofile(vim.env.EDITOR_TEST)", "a.c");
    ck_assert_msg(neovim.status == 0, "%.3000s", neovim.err);
    EXPECT_FINDINGS(0, "", "a.c");
    g_autofree char *fixed = scratch_read("a.c");
    ASSERT_CONTAINS(fixed, "self->total + self->more");
}
END_TEST

START_TEST(a_fix_that_findings_share_is_offered_once)
{
    g_autoptr(GString) text = g_string_new(TWO_LOCALS);
    g_string_replace(text, "ASYNC_YIELD(1);\n    ASYNC_RETURN(total + more);", "ASYNC_RETURN(total + more);",
                     1);
    g_string_replace(text, "state, 1);", "state, 2); ASYNC_YIELD(3); ASYNC_YIELD(1);", 1);
    g_autoptr(Editor) editor = open_file(USUAL_EDITOR, text->str, 2);
    g_autoptr(json_t) actions = actions_on_line(editor, TOTAL_LINE - 1, NULL);
    ck_assert_uint_eq(json_array_size(json_at(action_titled(actions, "Renumber"), "diagnostics")), 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lsp actions");
    TCase *cases = tcase_create("actions");
    tcase_add_checked_fixture(cases, scratch_enter, scratch_leave);
    tcase_add_test(cases, a_quick_fix_cures_its_own_finding);
    tcase_add_test(cases, an_editor_that_takes_no_literals_gets_commands);
    tcase_add_loop_test(cases, fix_all_gives_what_the_command_does, 0, 2);
    tcase_add_test(cases, an_unsafe_fix_is_marked_and_left_out_of_fix_all);
    tcase_add_loop_test(cases, a_suppression_silences_its_finding, 0, 2);
    tcase_add_test(cases, neovim_shows_a_finding_and_applies_its_fix);
    tcase_add_test(cases, a_fix_that_findings_share_is_offered_once);
    suite_add_tcase(suite, cases);
    return suite;
}
