/* A revision, or the index, is checked as it really is. */
#include "support/faults.h"
#include "support/suite.h"

#include <glib/gstdio.h>

#define SINCE "--since", "HEAD"
#define LOST ":9:local-across-await"
/* It has an old finding, which must stay old, and gets one on line 10 if PAUSE suspends. */
#define READER(header) "#include " header "\n" PAUSING("PAUSE(at);") LOSING("old", "total")
#define BROKEN "a.c:10:local-across-await"
#define IDLE "#define PAUSE(at)\n"
#define SUSPENDS "#define PAUSE(at) YIELD(at)\n"
#define PROBING(condition) "#if " condition "\n" SUSPENDS "#else\n" IDLE "#endif\n" PAUSING("PAUSE(at);")
#define IN_SUBMODULE "git -C lib -c user.name=Test -c user.email=test@example.invalid "

static void expect_blame(const char *findings)
{
    EXPECT_FINDINGS(1, findings, SINCE);
    shell("git add -A");
    EXPECT_FINDINGS(1, findings, SINCE);
    EXPECT_FINDINGS(1, findings, SINCE, "--staged");
    commit_all();
    EXPECT_FINDINGS(1, findings, "--since", "HEAD~");
    EXPECT_FINDINGS(0, "", SINCE);
}

static void start_with_submodule(void)
{
    start_repository();
    scratch_write("lib/pause.h", IDLE);
    scratch_write("lib/own.c", FAULTY_FILE);
    scratch_write("a.c", READER("\"lib/pause.h\""));
    scratch_write("apart.c", FAULTY_FILE);
    shell("git init -q lib; git -C lib add .;" IN_SUBMODULE "commit -qm first;"
          "git submodule -q add ./lib lib; git submodule -q absorbgitdirs");
    commit_all();
}

START_TEST(a_submodule_bump_that_breaks_the_parent_is_blamed)
{
    start_with_submodule();
    shell("echo >>lib/own.c;" IN_SUBMODULE "commit -qam harmless");
    EXPECT_FINDINGS(0, "", SINCE);
    scratch_write("lib/pause.h", SUSPENDS);
    shell(IN_SUBMODULE "commit -qam breaking");
    expect_blame(BROKEN);
}
END_TEST

START_TEST(a_submodules_dirty_and_untracked_files_count)
{
    start_with_submodule();
    scratch_write("lib/added.c", FAULTY_FILE);
    EXPECT_FINDINGS(1, "lib/added.c" LOST, SINCE);
    shell("git config submodule.lib.ignore all");
    scratch_write("lib/pause.h", SUSPENDS);
    EXPECT_FINDINGS(1, BROKEN " lib/added.c" LOST, SINCE);
    EXPECT_FINDINGS(0, "", SINCE, "--staged");
}
END_TEST

START_TEST(the_staged_commit_of_a_submodule_counts)
{
    start_with_submodule();
    scratch_write("lib/pause.h", SUSPENDS);
    shell(IN_SUBMODULE "commit -qam breaking; git add lib; git -C lib checkout -q HEAD~");
    EXPECT_FINDINGS(1, BROKEN, "--staged");
}
END_TEST

START_TEST(a_submodule_of_a_submodule_is_rolled_back_too)
{
    ck_assert_int_eq(g_mkdir("middle", S_IRWXU), 0);
    ck_assert_int_eq(g_chdir("middle"), 0);
    start_with_submodule();
    ck_assert_int_eq(g_chdir(".."), 0);
    start_repository();
    shell("git submodule -q add ./middle middle");
    commit_all();
    shell("echo >>middle/lib/own.c");
    EXPECT_FINDINGS(0, "", SINCE);
    scratch_write("middle/lib/pause.h", SUSPENDS);
    EXPECT_FINDINGS(1, "middle/" BROKEN, SINCE);
}
END_TEST

START_TEST(a_moved_submodule_keeps_its_old_findings)
{
    start_with_submodule();
    shell("git mv lib moved; sed -i s,lib/,moved/, a.c");
    EXPECT_FINDINGS(0, "", SINCE);
}
END_TEST

START_TEST(what_reads_a_submodule_without_its_old_commit_counts_as_changed)
{
    start_with_submodule();
    shell(
        IN_SUBMODULE
        "commit -q --amend -m other; git -C lib reflog expire --expire=now --all; git -C lib gc -q --prune=now");
    g_auto(Outcome) run = RUN_COROLINT(SINCE, "--format=gcc");
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "the submodule lacks the commit");
    ASSERT_CONTAINS(run.out, "a.c:19:");
    ASSERT_CONTAINS(run.out, "lib/own.c:9:");
    shell("touch notes; git add notes");
    EXPECT_FINDINGS(0, "", "--staged");
    shell("git add lib; ! \"$0\" --staged");
}
END_TEST

START_TEST(a_submodule_that_is_not_checked_out_does_no_harm)
{
    start_with_submodule();
    shell("git rm -q a.c; git submodule -q deinit lib");
    EXPECT_FINDINGS(0, "", SINCE);
    EXPECT_FINDINGS(0, "", "--staged");
}
END_TEST

static const struct {
    const char *before, *change;
} relinkings[] = {
    {"mkdir board; ln -s ../idle/pause.h board", "ln -sf ../busy/pause.h board"},
    {"ln -s idle board", "ln -sfn busy board"},
    {"ln -s \"$PWD/idle\" board", "cp busy/pause.h idle"},
    {"cp -r idle board", "rm -r board; ln -s busy board"},
    {"ln -s idle board", "rm board; cp -r busy board"},
    {"ln -s busy/../idle board", "cp busy/pause.h idle"},
};

START_TEST(links_lead_where_they_did)
{
    scratch_write("idle/pause.h", IDLE);
    scratch_write("busy/pause.h", SUSPENDS);
    shell(relinkings[_i].before);
    start_with("a.c", READER("\"board/pause.h\""));
    shell(relinkings[_i].change);
    expect_blame(BROKEN);
}
END_TEST

static const struct {
    const char *path, *change;
} arrivals[] = {
    {"vendor/a.c", "git mv vendor/a.c a.c"},
    {"a.c.txt", "git mv a.c.txt a.c"},
    {"a.c", "echo 'excludes: vendor' >.corolint.yaml"},
};

START_TEST(a_file_that_was_not_checked_has_no_old_findings)
{
    scratch_write(".corolint.yaml",
                  g_str_equal(arrivals[_i].path, "a.c") ? "excludes: a.c\n" : "excludes: vendor\n");
    scratch_write("old.c", THREAD_MACROS LOSING("old", "count"));
    start_with(arrivals[_i].path, FAULTY_FILE);
    shell(arrivals[_i].change);
    expect_blame("a.c" LOST);
}
END_TEST

START_TEST(a_new_link_that_makes_a_file_a_source_is_blamed)
{
    start_with("a.txt", FAULTY_FILE);
    shell("ln -s a.txt a.c");
    expect_blame("a.txt" LOST);
}
END_TEST

static const struct {
    const char *before, *change;
} new_flags[] = {
    {"echo 'flags: -Iidle' >.corolint.yaml", "sed -i s/idle/busy/ .corolint.yaml"},
    {"echo \"flags: -I$PWD/idle\" >.corolint.yaml", "cp busy/pause.h idle"},
    {"echo -Iidle >compile_flags.txt", "sed -i s/idle/busy/ compile_flags.txt"},
    {"echo -Iidle >compile_flags.txt", "echo 'flags: -iquote busy' >.corolint.yaml"},
    {"echo 'flags: -Ifirst -Iidle' >.corolint.yaml", "cp -r busy first"},
    {"echo 'flags: -Iidle -Ibusy' >.corolint.yaml", "rm idle/pause.h"},
};

START_TEST(the_old_flags_find_the_old_headers)
{
    scratch_write("idle/pause.h", IDLE);
    scratch_write("busy/pause.h", SUSPENDS);
    shell(new_flags[_i].before);
    start_with("a.c", READER("\"pause.h\""));
    shell(new_flags[_i].change);
    expect_blame(BROKEN);
}
END_TEST

START_TEST(a_header_that_is_probed_for_was_absent)
{
    start_with("a.c", PROBING("__has_include(\"slow.h\")") LOSING("old", "total"));
    scratch_write("slow.h", "");
    expect_blame("a.c:14:local-across-await");
}
END_TEST

START_TEST(the_removal_of_a_header_that_is_only_probed_for_is_blamed)
{
    scratch_write("fast.h", "");
    start_with("a.c", PROBING("!__has_include(\"fast.h\")"));
    shell("sleep 0.05; \"$0\"; rm fast.h");
    expect_blame("a.c:14:local-across-await");
}
END_TEST

START_TEST(a_faulty_old_config_counts_as_changed)
{
    scratch_write(".corolint.yaml", "exclude: vendor\n");
    start_with("a.c", FAULTY_FILE);
    scratch_write(".corolint.yaml", "excludes: vendor\n");
    g_auto(Outcome) run = RUN_COROLINT(SINCE);
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "counts as changed");
}
END_TEST

START_TEST(gits_filters_apply)
{
    start_repository();
    shell("git config filter.hide.clean gzip; git config filter.hide.smudge gunzip;"
          "printf 'a.c filter=hide\\n*.h filter=hide\\n' >.gitattributes");
    scratch_write("pause.h", IDLE);
    scratch_write("a.c", READER("\"pause.h\""));
    commit_all();
    shell("echo >>a.c");
    EXPECT_FINDINGS(0, "", SINCE);
    scratch_write("pause.h", SUSPENDS);
    shell("git add -A; echo >>a.c");
    expect_blame(BROKEN);
}
END_TEST

START_TEST(a_file_that_git_takes_for_unchanged_counts_too)
{
    start_with("a.c", SOUND_FILE);
    shell("git update-index --assume-unchanged a.c");
    scratch_write("a.c", FAULTY_FILE);
    EXPECT_FINDINGS(1, "a.c" LOST, SINCE);
}
END_TEST

/* Where the build's folder is, and how it spells the repository. */
static const struct {
    const char *build, *top;
} builds[] = {{"my r\u00e9po/build", "my r\u00e9po"}, {"outside", "my r\u00e9po"}, {"outside", "link"}};

START_TEST(a_generated_database_and_header_serve_the_revision)
{
    g_setenv("BUILD", builds[_i].build, TRUE);
    g_setenv("TOP", builds[_i].top, TRUE);
    scratch_write("my r\u00e9po/inc/pause.inc", IDLE);
    scratch_write("my r\u00e9po/.gitignore", "build\n");
    shell(
        "ln -s my* link; mkdir -p \"$BUILD/gen\"; echo '#include <pause.inc>' >\"$BUILD/gen/made.h\";"
        "printf '[{\"directory\": \"%s\", \"file\": \"%s\", \"arguments\": [\"cc\", \"-DON\", \"-Igen\", \"-I%s\"]}]'"
        " \"$PWD/$BUILD\" \"$PWD/$TOP/a.c\" \"$PWD/$TOP/inc\" | sed 's/\u00e9/\\\\u00e9/g' >\"$BUILD/compile_commands.json\"");
    g_autofree char *build = g_canonicalize_filename(builds[_i].build, NULL);
    ck_assert_int_eq(g_chdir("my r\u00e9po"), 0);
    start_with("a.c", "#if ON\n" READER("<made.h>") "#else\n#error off\n#endif\n");
    shell("echo >>a.c");
    EXPECT_FINDINGS(0, "", SINCE, "-p", build);
    scratch_write("inc/pause.inc", SUSPENDS);
    EXPECT_FINDINGS(1, "a.c:11:local-across-await", SINCE, "-p", build);
}
END_TEST

START_TEST(paths_may_leave_the_repository_and_start_in_any_folder)
{
    scratch_write("sdk/base.h", "#include <pause.inc>\n");
    scratch_write("app/inc/pause.inc", IDLE);
    ck_assert_int_eq(g_chdir("app"), 0);
    start_with("src/a.c", READER("<base.h>"));
    scratch_write("inc/pause.inc", SUSPENDS);
    ck_assert_int_eq(g_chdir("src"), 0);
    EXPECT_FINDINGS(1, BROKEN, SINCE, "--", "-I../../sdk", "-I", "../inc");
}
END_TEST

START_TEST(a_new_includer_does_not_make_a_headers_finding_new)
{
    scratch_write("lib.h", "#ifdef WANTED\n" FAULTY_FILE "#endif\n");
    start_with("a.c", "#define WANTED\n#include \"lib.h\"\n");
    scratch_write("b.c", "#define WANTED\n#include \"lib.h\"\n");
    EXPECT_FINDINGS(0, "", SINCE, "b.c");
}
END_TEST

START_TEST(a_commit_answers_for_its_own_files_and_for_what_it_breaks)
{
    scratch_write("pause.inc", IDLE);
    start_with("a.c", READER("\"pause.inc\""));
    shell("echo >>pause.inc; git add -A");
    EXPECT_FINDINGS(0, "", "--staged");
    scratch_write("pause.inc", SUSPENDS);
    EXPECT_FINDINGS(0, "", "--staged");
    shell("git add -A");
    scratch_write("pause.inc", IDLE);
    EXPECT_FINDINGS(1, BROKEN, "--staged");
    shell("echo >>a.c; git add -A");
    EXPECT_FINDINGS(1, "a.c:19:local-across-await", "--staged");
}
END_TEST

START_TEST(a_staged_deletion_or_link_counts_whatever_the_work_tree_has)
{
    scratch_write("idle/pause.h", IDLE);
    scratch_write("busy/pause.h", SUSPENDS);
    scratch_write(".corolint.yaml", "flags: -Iboard -Ibusy\n");
    shell("ln -s idle board");
    start_with("a.c", READER("<pause.h>"));
    shell("git rm -q --cached idle/pause.h");
    EXPECT_FINDINGS(1, BROKEN, "--staged");
    shell("git reset -q; ln -sfn busy board; git add board; ln -sfn idle board");
    EXPECT_FINDINGS(1, BROKEN, "--staged");
}
END_TEST

START_TEST(nothing_is_left_behind_or_written_through_an_old_link)
{
    scratch_write("outside/kept.h", "");
    ck_assert_int_eq(g_mkdir("app", S_IRWXU), 0);
    ck_assert_int_eq(g_chdir("app"), 0);
    shell("ln -s ../outside made; mkdir ../tmp");
    start_with("a.c", FAULTY_FILE);
    shell(
        "git rm -q made; mkdir made; touch made/new.h; before=$(find . ../outside -type f -exec cksum {} +);"
        "TMPDIR=$PWD/../tmp \"$0\" --since HEAD; rmdir ../tmp;"
        "test \"$before\" = \"$(find . ../outside -type f -exec cksum {} +)\"");
}
END_TEST

START_TEST(a_temporary_folder_inside_the_repository_does_not_see_its_config)
{
    start_with("a.c", PAUSING("idle(at);"));
    scratch_write(".corolint.yaml", "flags: -Didle=YIELD\n");
    shell("mkdir tmp");
    g_auto(Outcome) run = RUN("env", "TMPDIR=tmp", COROLINT_PROGRAM, SINCE);
    ck_assert_int_eq(run.status, 1);
}
END_TEST

START_TEST(with_no_room_for_the_revision_everything_is_new)
{
    start_with("a.c", FAULTY_FILE);
    shell("echo >>a.c");
    g_auto(Outcome) run = RUN("env", "TMPDIR=absent", COROLINT_PROGRAM, SINCE);
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "set TMPDIR");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("snapshot");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_test(tests, a_submodule_bump_that_breaks_the_parent_is_blamed);
    tcase_add_test(tests, a_submodules_dirty_and_untracked_files_count);
    tcase_add_test(tests, the_staged_commit_of_a_submodule_counts);
    tcase_add_test(tests, a_submodule_of_a_submodule_is_rolled_back_too);
    tcase_add_test(tests, a_moved_submodule_keeps_its_old_findings);
    tcase_add_test(tests, what_reads_a_submodule_without_its_old_commit_counts_as_changed);
    tcase_add_test(tests, a_submodule_that_is_not_checked_out_does_no_harm);
    tcase_add_loop_test(tests, links_lead_where_they_did, 0, G_N_ELEMENTS(relinkings));
    tcase_add_loop_test(tests, a_file_that_was_not_checked_has_no_old_findings, 0, G_N_ELEMENTS(arrivals));
    tcase_add_test(tests, a_new_link_that_makes_a_file_a_source_is_blamed);
    tcase_add_loop_test(tests, the_old_flags_find_the_old_headers, 0, G_N_ELEMENTS(new_flags));
    tcase_add_test(tests, a_header_that_is_probed_for_was_absent);
    tcase_add_test(tests, the_removal_of_a_header_that_is_only_probed_for_is_blamed);
    tcase_add_test(tests, a_faulty_old_config_counts_as_changed);
    tcase_add_test(tests, gits_filters_apply);
    tcase_add_test(tests, a_file_that_git_takes_for_unchanged_counts_too);
    tcase_add_loop_test(tests, a_generated_database_and_header_serve_the_revision, 0, G_N_ELEMENTS(builds));
    tcase_add_test(tests, paths_may_leave_the_repository_and_start_in_any_folder);
    tcase_add_test(tests, a_new_includer_does_not_make_a_headers_finding_new);
    tcase_add_test(tests, a_commit_answers_for_its_own_files_and_for_what_it_breaks);
    tcase_add_test(tests, a_staged_deletion_or_link_counts_whatever_the_work_tree_has);
    tcase_add_test(tests, nothing_is_left_behind_or_written_through_an_old_link);
    tcase_add_test(tests, a_temporary_folder_inside_the_repository_does_not_see_its_config);
    tcase_add_test(tests, with_no_room_for_the_revision_everything_is_new);
    Suite *suite = suite_create("snapshot");
    suite_add_tcase(suite, tests);
    return suite;
}
