/* What a baseline or a revision excuses, and what they never do. */
#include "support/editor.h"
#include "support/faults.h"
#include "support/suite.h"

#define UNREAD_FILE JUMP_MACROS JUMPING("first", "1")
#define KEYED "baseline: known.json\n"

static const char *const comparisons[] = {"--since=HEAD", "--baseline=known.json"};

static void accept_file(const char *text)
{
    start_with("a.c", text);
    EXPECT_FINDINGS(0, "", "--write-baseline", "known.json");
}

START_TEST(unread_code_passes_until_it_is_edited)
{
    accept_file(UNREAD_FILE);
    EXPECT_FINDINGS(2, "", ".");
    scratch_write("a.c", "int moved;\n" UNREAD_FILE SOUND_FILE);
    shell("sed -i 's/$/\\r/' a.c");
    g_auto(Outcome) run = RUN_COROLINT(comparisons[_i]);
    ck_assert_msg(run.status == 0, "%s", run.err);
    ASSERT_CONTAINS(run.err, "; 1 unread as before");
    ck_assert_ptr_null(strstr(run.err, "[incomplete]"));

    scratch_write("a.c", UNREAD_FILE FAULTY_FILE);
    EXPECT_FINDINGS(1, "a.c:20:local-across-await", comparisons[_i]);
    scratch_write("a.c", JUMP_MACROS JUMPING("first", "2"));
    EXPECT_FINDINGS(2, "", comparisons[_i]);
    scratch_write("a.c", UNREAD_FILE JUMPING("second", "1"));
    EXPECT_FINDINGS(2, "", comparisons[_i]);
    scratch_write("a.c", UNREAD_FILE);
    scratch_write("copy.c", UNREAD_FILE);
    EXPECT_FINDINGS(2, "", comparisons[_i]);
}
END_TEST

START_TEST(a_coroutine_that_a_header_makes_unread_fails)
{
    scratch_write("task.h", THREAD_MACROS
                  "struct task { int at, count; };\n"
                  "#define TASK_BEGIN(t) BEGIN(&(t)->at)\n#define TASK_YIELD(t) YIELD(&(t)->at); }\n");
    accept_file("#include \"task.h\"\n" JUMPING("first", "1"));
    EXPECT_FINDINGS(0, "", ".");
    scratch_write("task.h", JUMP_MACROS);
    EXPECT_FINDINGS(2, "", comparisons[_i]);
}
END_TEST

START_TEST(an_old_finding_that_explains_an_error_passes_until_it_is_edited)
{
    accept_file(DUPLICATE_FILE(""));
    scratch_write("a.c", "\n" DUPLICATE_FILE(""));
    EXPECT_FINDINGS(0, "", comparisons[_i]);
    scratch_write("a.c", DUPLICATE_FILE(" *at += 0;"));
    EXPECT_FINDINGS(2, "", comparisons[_i]);
}
END_TEST

START_TEST(a_file_that_is_no_text_passes_until_it_is_edited)
{
    shell("printf 'i\\0n\\0t\\0' >wide.c");
    accept_file(SOUND_FILE);
    shell("echo >>a.c");
    EXPECT_FINDINGS(0, "", comparisons[_i]);
    shell("printf ';\\0' >>wide.c");
    EXPECT_FINDINGS(2, "", comparisons[_i]);
}
END_TEST

START_TEST(unread_code_follows_a_rename_and_does_not_block_other_commits)
{
    accept_file(UNREAD_FILE);
    shell("git add known.json");
    EXPECT_FINDINGS(0, "", "--staged");
    shell("git mv a.c b.c");
    EXPECT_FINDINGS(0, "", "--since=HEAD");
}
END_TEST

START_TEST(an_entry_of_code_that_is_now_read_is_stale)
{
    accept_file(UNREAD_FILE FAULTY_FILE);
    scratch_write("a.c", UNREAD_FILE SOUND_FILE);
    g_auto(Outcome) fixed = RUN_COROLINT("--baseline=known.json");
    ASSERT_CONTAINS(fixed.err, "stale baseline entry: a.c: local-across-await");
    scratch_write("a.c", SOUND_FILE);
    g_auto(Outcome) read = RUN_COROLINT("--baseline=known.json");
    ASSERT_CONTAINS(read.err, "stale baseline entry: a.c: unread code in first");
    shell("\"$0\" --write-baseline known.json; ! grep a.c known.json");
}
END_TEST

START_TEST(a_corrupt_database_is_never_excused)
{
    scratch_write("compile_commands.json", "[{");
    start_with("a.c", SOUND_FILE);
    EXPECT_FINDINGS(2, "", ".");
    EXPECT_FINDINGS(2, "", "--write-baseline", "known.json");
    EXPECT_FINDINGS(2, "", comparisons[_i]);
}
END_TEST

#define MEMBERS(read) \
    THREAD_MACROS "int f(int *at, int *out)\n{\n    BEGIN(at);\n    struct { int x, xy; } p;\n" \
                  "    p.x = out[0];\n    p.xy = out[1];\n    YIELD(at);\n    *out = " read \
                  ";\n    END(at);\n}\n"

START_TEST(a_lost_member_does_not_excuse_a_second)
{
    accept_file(MEMBERS("p.x"));
    scratch_write("a.c", MEMBERS("p.x + 1"));
    EXPECT_FINDINGS(0, "", comparisons[_i]);
    scratch_write("a.c", MEMBERS("p.x + p.xy"));
    EXPECT_FINDINGS(1, "a.c:9:local-across-await", comparisons[_i]);
    commit_all();
    EXPECT_FINDINGS(0, "", "--write-baseline", "known.json");
    scratch_write("a.c", MEMBERS("p.xy"));
    EXPECT_FINDINGS(0, "", comparisons[_i]);
}
END_TEST

START_TEST(the_command_follows_each_configs_baseline)
{
    scratch_write("lib/b.c", FAULTY_FILE);
    accept_file(FAULTY_FILE);
    scratch_write(".corolint.yaml", KEYED);
    EXPECT_FINDINGS(0, "", ".");
    shell("cd lib; \"$0\"");
    scratch_write("none.json", "{\"version\": 1, \"baseline\": []}");
    EXPECT_FINDINGS(1, "a.c:9:local-across-await", "a.c", "--baseline=none.json");
    scratch_write("lib/.corolint.yaml", "");
    EXPECT_FINDINGS(1, "lib/b.c:9:local-across-await", ".");
    scratch_write("lib/.corolint.yaml", KEYED);
    EXPECT_REFUSAL("lib/known.json: there is no such baseline", ".");
    EXPECT_FINDINGS(0, "", "lib", "--write-baseline", "lib/known.json");
    EXPECT_FINDINGS(0, "", ".");
    scratch_write(".corolint.yaml", "baseline: [a, b]\n");
    EXPECT_REFUSAL("expected the path of one file", ".");
}
END_TEST

START_TEST(a_commit_follows_the_staged_baseline)
{
    accept_file(SOUND_FILE);
    scratch_write(".corolint.yaml", KEYED);
    scratch_write("a.c", FAULTY_FILE);
    shell("git add -A; \"$0\" --write-baseline known.json");
    EXPECT_FINDINGS(1, "a.c:9:local-across-await", "--staged");
    shell("git add -A; rm known.json");
    EXPECT_FINDINGS(0, "", "--staged");
}
END_TEST

START_TEST(the_editor_follows_the_baseline_and_its_changes)
{
    accept_file(UNREAD_FILE FAULTY_FILE);
    scratch_write(".corolint.yaml", KEYED);
    g_autoptr(Editor) editor = editor_start("{}");
    editor_open(editor, "a.c", UNREAD_FILE FAULTY_FILE LOSING("added", "count"));
    const json_t *shown = json_array_get(editor_await(editor, "a.c", 1), 0);
    ASSERT_CONTAINS(json_string_value(json_object_get(shown, "message")), "'count'");
    scratch_write("known.json", "{\"version\": 1, \"baseline\": []}");
    editor_await(editor, "a.c", 3);
}
END_TEST

START_TEST(shards_that_write_at_once_lose_no_entry)
{
    /* Only one shard sees the header's finding, and another checks the header alone. */
    scratch_write("0.c", "#define PAUSE(at) YIELD(at)\n#include \"lib.h\"\n");
    scratch_write("lib.h", "#ifndef PAUSE\n#define PAUSE(at)\n#endif\n" PAUSING("PAUSE(at);"));
    start_with("1.c", FAULTY_FILE);
    shell(
        "for n in 2 3 4 5 6; do cp 1.c $n.c; done; \"$0\" --write-baseline whole.json; grep -q lib.h whole.json;"
        "for k in 1 2 3 4 5 6 7 8; do \"$0\" --shard $k/8 --write-baseline known.json & done; wait;"
        "cmp whole.json known.json; \"$0\" --shard 8/8 --write-baseline known.json; cmp whole.json known.json");
}
END_TEST

START_TEST(a_config_and_a_baseline_of_the_first_release_still_work)
{
    g_setenv("RELEASED", PROJECT_ROOT "/testdata/formats-1", TRUE);
    shell("cp -R \"$RELEASED\"/. .");
    start_repository();
    commit_all();
    EXPECT_FINDINGS(
        1, "src/link.c:14:local-across-await src/link.c:15:local-across-await src/link.c:23:blocking-call",
        ".");
    g_auto(Outcome) run = RUN_COROLINT("--baseline", "baseline.json");
    ck_assert_msg(run.status == 0 && !strstr(run.err, "stale"), "%s%s", run.out, run.err);
    scratch_write("src/new.c", FAULTY_FILE);
    EXPECT_FINDINGS(1, "src/new.c:9:local-across-await", "--baseline", "baseline.json");
    shell("\"$0\" --write-baseline baseline.json; grep -qF 'window.low window.high' baseline.json");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("ratchet");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, unread_code_passes_until_it_is_edited, 0, G_N_ELEMENTS(comparisons));
    tcase_add_loop_test(tests, a_coroutine_that_a_header_makes_unread_fails, 0, G_N_ELEMENTS(comparisons));
    tcase_add_loop_test(tests, an_old_finding_that_explains_an_error_passes_until_it_is_edited, 0,
                        G_N_ELEMENTS(comparisons));
    tcase_add_loop_test(tests, a_file_that_is_no_text_passes_until_it_is_edited, 0,
                        G_N_ELEMENTS(comparisons));
    tcase_add_test(tests, unread_code_follows_a_rename_and_does_not_block_other_commits);
    tcase_add_test(tests, an_entry_of_code_that_is_now_read_is_stale);
    tcase_add_loop_test(tests, a_corrupt_database_is_never_excused, 0, G_N_ELEMENTS(comparisons));
    tcase_add_loop_test(tests, a_lost_member_does_not_excuse_a_second, 0, G_N_ELEMENTS(comparisons));
    tcase_add_test(tests, the_command_follows_each_configs_baseline);
    tcase_add_test(tests, a_commit_follows_the_staged_baseline);
    tcase_add_test(tests, the_editor_follows_the_baseline_and_its_changes);
    tcase_add_test(tests, shards_that_write_at_once_lose_no_entry);
    tcase_add_test(tests, a_config_and_a_baseline_of_the_first_release_still_work);
    Suite *suite = suite_create("ratchet");
    suite_add_tcase(suite, tests);
    return suite;
}
