/* --baseline and --write-baseline. */
#include "support/faults.h"
#include "support/suite.h"

#define WRITE "--write-baseline", "known.json"
#define READ "--baseline", "known.json"
#define BLOCK(value) "{\nint n = " value ";\nYIELD(at);\n*out = n; }\n"
#define WITH_BLOCKS(blocks) THREAD_MACROS "int f(int *at, int *out) { BEGIN(at);\n" blocks "END(at); }\n"

START_TEST(only_new_findings_fail_however_lines_move)
{
    scratch_write("a.c", FAULTY_FILE);
    EXPECT_FINDINGS(0, "", WRITE);
    scratch_write("a.c", "\n\n" THREAD_MACROS LOSING("added", "total") LOSING("sum", "total"));
    EXPECT_FINDINGS(1, "a.c:11:local-across-await", READ);
}
END_TEST

START_TEST(an_entry_excuses_one_finding_and_prefers_its_own_line)
{
    scratch_write("a.c", WITH_BLOCKS(BLOCK("*out")));
    EXPECT_FINDINGS(0, "", WRITE);
    scratch_write("a.c", WITH_BLOCKS(BLOCK("*out + 1") BLOCK("*out")));
    EXPECT_FINDINGS(1, "a.c:8:local-across-await", READ);
    scratch_write("a.c", WITH_BLOCKS(BLOCK("*out + 2")));
    EXPECT_FINDINGS(0, "", READ);
}
END_TEST

START_TEST(the_file_is_sorted_and_free_of_positions)
{
    scratch_write("b \"\u00e9\".c", THREAD_MACROS LOSING("z", "n") LOSING("y", "n"));
    scratch_write("a.c", FAULTY_FILE);
    EXPECT_FINDINGS(0, "", WRITE);
    g_autofree char *text = scratch_read("known.json");
#define ENTRY(file, function, name) \
    "    {\"file\": \"" file "\", \"rule\": \"local-across-await\", \"function\": \"" function \
    "\", \"subject\": \"" name "\", \"code\": \"int " name " = *out;\"}"
    ck_assert_str_eq(
        text, "{\n  \"version\": 1,\n  \"baseline\": [\n" ENTRY("a.c", "sum", "total") ",\n" ENTRY(
                  "b \\\"\u00e9\\\".c", "y", "n") ",\n" ENTRY("b \\\"\u00e9\\\".c", "z", "n") "\n  ]\n}\n");
}
END_TEST

START_TEST(it_works_from_any_folder_in_any_checkout_as_editors_save_it)
{
    scratch_write("one/src/caf\xE9.c", FAULTY_FILE);
    shell("cd one/src; \"$0\" --write-baseline ../known.json; cd ../..; mv one two;"
          "{ printf '\\357\\273\\277'; sed 's/$/\\r/' two/known.json; } >two/saved.json");
    EXPECT_FINDINGS(0, "", "two", "--baseline", "two/saved.json");
}
END_TEST

START_TEST(stale_entries_are_mentioned_only_for_what_was_checked)
{
    scratch_write("a.c", FAULTY_FILE);
    scratch_write("b.c", FAULTY_FILE);
    EXPECT_FINDINGS(0, "", WRITE);
    scratch_write("a.c", SOUND_FILE);
    g_auto(Outcome) all = RUN_COROLINT(READ);
    ck_assert_int_eq(all.status, 0);
    ASSERT_CONTAINS(all.err, "stale baseline entry: a.c: local-across-await for 'total' in sum");
    ASSERT_CONTAINS(all.err, "1 stale entry in");
    g_auto(Outcome) other = RUN_COROLINT(READ, "b.c");
    ck_assert_ptr_null(strstr(other.err, "stale"));
    g_auto(Outcome) off = RUN_COROLINT(READ, "--disable", "local-across-await");
    ck_assert_ptr_null(strstr(off.err, "stale"));
}
END_TEST

START_TEST(fixes_leave_listed_findings_alone)
{
#define STALE(name) "int " name "; // corolint: ignore[duplicate-point]\n"
    scratch_write("a.c", STALE("old"));
    EXPECT_FINDINGS(0, "", WRITE);
    scratch_write("a.c", STALE("added") STALE("old"));
    EXPECT_FINDINGS(0, "", READ, "--fix", "--unsafe-fixes");
    g_autofree char *after = scratch_read("a.c");
    ck_assert_str_eq(after, "int added;\n" STALE("old"));
}
END_TEST

START_TEST(a_partial_run_keeps_the_other_entries)
{
    scratch_write("a.c", FAULTY_FILE);
    scratch_write("b.c", FAULTY_FILE);
    scratch_write("c.c", FAULTY_FILE);
    EXPECT_FINDINGS(0, "", WRITE);
    scratch_write("a.c", SOUND_FILE);
    shell("rm c.c");
    EXPECT_FINDINGS(0, "", WRITE, "a.c");
    scratch_write("a.c", FAULTY_FILE);
    scratch_write("c.c", FAULTY_FILE);
    EXPECT_FINDINGS(1, "a.c:9:local-across-await c.c:9:local-across-await", READ);
}
END_TEST

static const struct {
    const char *text, *complaint;
} faulty[] = {
    {"{\"version\": 1,\n<<<<<<< HEAD\n", "known.json:2:1: the baseline is corrupt"},
    {"{\"version\": 2, \"other\": {}}", "has version 2, and this corolint reads version 1; upgrade"},
    {"{\"version\": 1, \"findings\": []}", "this is not a baseline"},
    {"[]", "this is not a baseline"},
    {"{\"version\": 1, \"baseline\": [{\"file\": 3}]}", "entry 1 of the baseline is corrupt"},
    {"int main(void);\n", "this is not a baseline; name another file"},
};

START_TEST(a_faulty_baseline_is_refused_and_left_alone)
{
    scratch_write("known.json", faulty[_i].text);
    scratch_write("a.c", FAULTY_FILE);
    EXPECT_REFUSAL(faulty[_i].complaint, READ);
    EXPECT_REFUSAL(faulty[_i].complaint, WRITE);
    g_autofree char *after = scratch_read("known.json");
    ck_assert_str_eq(after, faulty[_i].text);
}
END_TEST

START_TEST(a_path_that_cannot_be_used_is_refused)
{
    EXPECT_REFUSAL("make it with --write-baseline", READ);
    EXPECT_REFUSAL("cannot write the baseline", "--write-baseline", "no/folder.json");
    shell("mkfifo known.json");
    EXPECT_REFUSAL("not a regular file", READ);
    EXPECT_REFUSAL("not a regular file", WRITE);
}
END_TEST

START_TEST(it_works_in_a_copy_without_git)
{
    start_repository();
    scratch_write("src/a.c", FAULTY_FILE);
    shell("mkdir ci; \"$0\" --write-baseline ci/known.json; rm -rf .git");
    EXPECT_FINDINGS(0, "", "--baseline", "ci/known.json");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("baseline");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_test(tests, only_new_findings_fail_however_lines_move);
    tcase_add_test(tests, an_entry_excuses_one_finding_and_prefers_its_own_line);
    tcase_add_test(tests, the_file_is_sorted_and_free_of_positions);
    tcase_add_test(tests, it_works_from_any_folder_in_any_checkout_as_editors_save_it);
    tcase_add_test(tests, stale_entries_are_mentioned_only_for_what_was_checked);
    tcase_add_test(tests, fixes_leave_listed_findings_alone);
    tcase_add_test(tests, a_partial_run_keeps_the_other_entries);
    tcase_add_loop_test(tests, a_faulty_baseline_is_refused_and_left_alone, 0, G_N_ELEMENTS(faulty));
    tcase_add_test(tests, a_path_that_cannot_be_used_is_refused);
    tcase_add_test(tests, it_works_in_a_copy_without_git);
    Suite *suite = suite_create("baseline");
    suite_add_tcase(suite, tests);
    return suite;
}
