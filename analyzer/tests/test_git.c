/* --since and --staged, in scratch repositories. */
#include "support/faults.h"
#include "support/suite.h"

#define SINCE "--since", "HEAD"
#define LOST ":9:local-across-await"

START_TEST(old_findings_pass_and_new_ones_fail)
{
    start_with("a.c", FAULTY_FILE);
    EXPECT_FINDINGS(0, "", SINCE);
    scratch_write("a.c", THREAD_MACROS LOSING("added", "total") LOSING("sum", "total"));
    scratch_write("new/untracked.c", FAULTY_FILE);
    EXPECT_FINDINGS(1, "a.c" LOST " new/untracked.c" LOST, SINCE);
    commit_all();
    EXPECT_FINDINGS(0, "", SINCE);
    EXPECT_FINDINGS(1, "a.c" LOST " new/untracked.c" LOST, "--since", "HEAD~1");
    shell("test -z \"$(git status --porcelain)\"");
}
END_TEST

START_TEST(an_added_await_is_blamed_for_an_untouched_local)
{
    start_with("a.c", PAUSING(""));
    scratch_write("a.c", PAUSING("YIELD(at);"));
    EXPECT_FINDINGS(1, "a.c" LOST, SINCE);
}
END_TEST

START_TEST(a_changed_header_is_blamed_for_an_untouched_file)
{
    scratch_write("a.c", "#include \"pause.h\"\n" PAUSING("PAUSE(at);"));
    start_with("pause.h", "#define PAUSE(at)\n");
    EXPECT_FINDINGS(0, "", ".");
    scratch_write("pause.h", "#define PAUSE(at) YIELD(at)\n");
    EXPECT_FINDINGS(1, "a.c:10:local-across-await", SINCE);
    shell("git add pause.h; git show HEAD:pause.h >pause.h");
    EXPECT_FINDINGS(0, "", SINCE);
    EXPECT_FINDINGS(1, "a.c:10:local-across-await", SINCE, "--staged");
}
END_TEST

START_TEST(a_deleted_file_of_a_package_is_blamed)
{
    scratch_write("Package.toml", "[build]\ncompat_preprocessor = true\n");
    scratch_write(
        "src/job.h",
        "#pragma once\nstruct Job { int st; struct Sleep nap; struct Poll<int> poll(&Context cx); void drop(); };\n");
    scratch_write("src/poll.sc",
                  "#include \"job.h\"\nstruct Poll<int> Job::poll(&Context cx) {\n"
                  "ASYNC_BEGIN(self.st, 1);\nAWAIT(1, self.nap);\nASYNC_RETURN(0);\nASYNC_END;\n}\n");
    start_with("src/make/new.sc",
               "#include \"../job.h\"\n"
               "struct Job job_new() { struct Job job; job.nap = Sleep::new(1LL); return job; }\n");
    EXPECT_FINDINGS(0, "", ".");
    shell("git rm -q src/make/new.sc; sleep 0.05");
    EXPECT_FINDINGS(1, "src/poll.sc:4:stale-future", ".");
    EXPECT_FINDINGS(1, "src/poll.sc:4:stale-future", SINCE);
}
END_TEST

START_TEST(a_removed_suppression_is_blamed)
{
    start_with("a.c", "// corolint: ignore-file\n" FAULTY_FILE);
    scratch_write("a.c", FAULTY_FILE);
    EXPECT_FINDINGS(1, "a.c" LOST, SINCE);
}
END_TEST

START_TEST(moved_files_keep_their_old_findings)
{
    scratch_write("old/lib.h", THREAD_MACROS LOSING("shared", "count"));
    start_with("old/a.c", "#include \"lib.h\"\n" LOSING("sum", "total") LOSING("more", "total"));
    shell("git mv old new; git mv new/lib.h new/base.h; sed -i s/lib.h/base.h/ new/a.c");
    EXPECT_FINDINGS(0, "", SINCE);
    EXPECT_FINDINGS(0, "", SINCE, "new/a.c");
}
END_TEST

START_TEST(a_baseline_entry_and_the_revision_excuse_the_same_finding)
{
#define BLOCK "{\nint n = *out;\nYIELD(at);\n*out = n; }\n"
    start_with("a.c", THREAD_MACROS "int f(int *at, int *out) { BEGIN(at);\n" BLOCK "END(at); }\n");
    EXPECT_FINDINGS(0, "", "--write-baseline", "known.json");
    scratch_write("a.c", THREAD_MACROS "int f(int *at, int *out) { BEGIN(at);\n" BLOCK BLOCK "END(at); }\n");
    EXPECT_FINDINGS(1, "a.c:12:local-across-await", SINCE, "--baseline", "known.json");
}
END_TEST

START_TEST(odd_names_never_become_options)
{
    start_with("-rf/--output=x \n\u00e9.c", FAULTY_FILE);
    scratch_write("-rf/--output=x \n\u00e9.c", "\n" FAULTY_FILE);
    EXPECT_FINDINGS(0, "", SINCE, "./-rf");
    shell("git add -A; cd ./-rf; \"$0\" --since HEAD; ! \"$0\" --staged");
    EXPECT_FINDINGS(1, "-rf/--output=x \n\u00e9.c:10:local-across-await", "--staged", "./-rf");
    EXPECT_REFUSAL("'--output=made' is not a revision", "--since", "--output=made");
    EXPECT_REFUSAL("'-p1' is not a revision", "--since", "-p1");
    EXPECT_REFUSAL("git knows no revision '^HEAD'", "--since=^HEAD");
    shell("test -z \"$(find . -name 'made*')\"");
}
END_TEST

START_TEST(a_shallow_clone_is_told_what_to_fetch)
{
    start_with("a.c", FAULTY_FILE);
    shell(
        "git branch base; git commit -q --allow-empty -m next; git clone -q --depth 1 \"file://$PWD\" clone");
    EXPECT_REFUSAL("run `git fetch --unshallow`", "--since", "HEAD~1", "clone");
    EXPECT_REFUSAL("git knows no revision 'nowhere'", "--since", "nowhere");
    /* The command in the message must really help. */
    shell("cd clone; for revision in origin/base base; do"
          "  eval \"$(\"$0\" --since $revision 2>&1 | cut -d '`' -f 2)\"; \"$0\" --since $revision; done");
}
END_TEST

START_TEST(git_options_need_a_repository)
{
    EXPECT_REFUSAL("need a git repository", SINCE);
    EXPECT_REFUSAL("need a git repository", "--staged");
    start_with("a.c", SOUND_FILE);
    EXPECT_REFUSAL("outside the repository", SINCE, ".", "..");
}
END_TEST

START_TEST(staged_text_counts_and_the_work_tree_does_not)
{
    start_repository();
    scratch_write("a.c", FAULTY_FILE);
    shell("git add a.c");
    scratch_write("a.c", SOUND_FILE);
    scratch_write("untracked.c", FAULTY_FILE);
    EXPECT_FINDINGS(1, "a.c" LOST, "--staged");
    shell("git add a.c");
    scratch_write("a.c", FAULTY_FILE);
    EXPECT_FINDINGS(0, "", "--staged");
    EXPECT_FINDINGS(2, "", "--staged", "untracked.c");

    shell("git add a.c; rm a.c");
    g_auto(Outcome) run = RUN_COROLINT("--staged");
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.out, "9 |     int total = *out;");
}
END_TEST

START_TEST(staged_headers_and_configs_count_too)
{
    scratch_write("untouched.c", FAULTY_FILE);
    scratch_write(".corolint.yaml", "");
    start_with("pause.h", "#define PAUSE(at) YIELD(at)\n");
    scratch_write("a.c", "#include \"pause.h\"\n" PAUSING("PAUSE(at);"));
    shell("git add a.c");
    scratch_write("pause.h", "#define PAUSE(at)\n");
    scratch_write(".corolint.yaml", "excludes: a.c\n");
    EXPECT_FINDINGS(1, "a.c:10:local-across-await", "--staged");
}
END_TEST

START_TEST(a_staged_file_that_is_not_text_is_incomplete)
{
    start_repository();
    shell("printf 'i\\0n\\0t\\0' >a.c; git add a.c; echo 'int n;' >a.c");
    EXPECT_FINDINGS(2, "", "--staged");
}
END_TEST

START_TEST(a_hook_sees_the_index_of_each_kind_of_commit)
{
    start_with("src/a.c", SOUND_FILE);
    scratch_write(".cache/faulty", FAULTY_FILE);
    shell("mkdir -p .git/hooks; printf '#!/bin/sh\\nexec \"%s\" --staged\\n' \"$0\" >.git/hooks/pre-commit;"
          "chmod +x .git/hooks/pre-commit; git worktree add -q .cache/linked; top=$PWD;"
          "for tree in . .cache/linked; do cd \"$top/$tree/src\"; cp \"$top/.cache/faulty\" a.c;"
          "  git commit -qam x 2>&1 | grep -q local-across-await;"
          "  git commit -qm x a.c 2>&1 | grep -q local-across-await;"
          "  git commit -q --allow-empty -m unstaged; done");
}
END_TEST

START_TEST(before_the_first_commit_everything_is_new)
{
    start_repository();
    scratch_write("a.c", SOUND_FILE);
    shell("git add a.c");
    EXPECT_FINDINGS(0, "", SINCE, "--staged");
    scratch_write("a.c", FAULTY_FILE);
    EXPECT_FINDINGS(1, "a.c" LOST, SINCE);
}
END_TEST

START_TEST(a_range_is_refused_as_such)
{
    start_with("a.c", SOUND_FILE);
    EXPECT_REFUSAL("is a range; give --since one revision", "--since", "HEAD...HEAD");
}
END_TEST

START_TEST(an_added_header_that_hides_another_is_blamed)
{
    scratch_write("a.c", "#include <os/pause.h>\n" PAUSING("PAUSE(at);") LOSING("old", "total"));
    start_with("second/os/pause.h", "#define PAUSE(at)\n");
    scratch_write("first/os/pause.h", "#define PAUSE(at) YIELD(at)\n");
    shell("git add first");
    EXPECT_FINDINGS(1, "a.c:10:local-across-await", SINCE, "--", "-Ifirst", "-Isecond");
}
END_TEST

START_TEST(files_outside_a_sparse_checkout_are_passed_over)
{
    scratch_write("left/a.c", SOUND_FILE);
    start_with("kept/a.c", SOUND_FILE);
    shell("git sparse-checkout set kept; test ! -e left/a.c");
    EXPECT_FINDINGS(0, "", SINCE, "--staged");
}
END_TEST

START_TEST(a_parent_that_ignores_its_children_does_no_harm)
{
    start_with("a.c", FAULTY_FILE);
    shell("env --ignore-signal=CHLD \"$0\" --since HEAD");
}
END_TEST

START_TEST(a_nested_repository_may_be_named_first)
{
    start_with("src/a.c", FAULTY_FILE);
    scratch_write("lib/b.c", SOUND_FILE);
    shell("git init -q lib");
    EXPECT_FINDINGS(0, "", SINCE, "lib", "src");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("git");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_test(tests, old_findings_pass_and_new_ones_fail);
    tcase_add_test(tests, an_added_await_is_blamed_for_an_untouched_local);
    tcase_add_test(tests, a_changed_header_is_blamed_for_an_untouched_file);
    tcase_add_test(tests, a_deleted_file_of_a_package_is_blamed);
    tcase_add_test(tests, a_removed_suppression_is_blamed);
    tcase_add_test(tests, moved_files_keep_their_old_findings);
    tcase_add_test(tests, a_baseline_entry_and_the_revision_excuse_the_same_finding);
    tcase_add_test(tests, odd_names_never_become_options);
    tcase_add_test(tests, a_shallow_clone_is_told_what_to_fetch);
    tcase_add_test(tests, git_options_need_a_repository);
    tcase_add_test(tests, staged_text_counts_and_the_work_tree_does_not);
    tcase_add_test(tests, staged_headers_and_configs_count_too);
    tcase_add_test(tests, a_staged_file_that_is_not_text_is_incomplete);
    tcase_add_test(tests, a_hook_sees_the_index_of_each_kind_of_commit);
    tcase_add_test(tests, before_the_first_commit_everything_is_new);
    tcase_add_test(tests, a_range_is_refused_as_such);
    tcase_add_test(tests, an_added_header_that_hides_another_is_blamed);
    tcase_add_test(tests, files_outside_a_sparse_checkout_are_passed_over);
    tcase_add_test(tests, a_parent_that_ignores_its_children_does_no_harm);
    tcase_add_test(tests, a_nested_repository_may_be_named_first);
    Suite *suite = suite_create("git");
    suite_add_tcase(suite, tests);
    return suite;
}
