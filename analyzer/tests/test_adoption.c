/* The ways into a user's project: hooks, CI jobs and installs. They share one build, in pre-commit's clone.
 */
#include "support/scratch.h"
#include "support/suite.h"

#include <glib/gstdio.h>
#include <stdbool.h>

/* Runs a shell command in the current folder. */
#define SHELL(command) RUN("sh", "-ec", command)

static void expect(int status, const char *part, const char *command)
{
    g_auto(Outcome) outcome = SHELL(command);
    bool has_part = strstr(outcome.out, part) || strstr(outcome.err, part);
    ck_assert_msg(outcome.status == status && has_part, "`%s` gave %d, not %d with '%s':\n%.1500s%.1500s",
                  command, outcome.status, status, part, outcome.out, outcome.err);
}

#define MUST(command) expect(0, "", command)

#define COROUTINE(above, inside) \
    "#include <std/async/coro.h>\n" \
    "struct job { ASYNC_FUTURE(int); int state; };\n" \
    "enum async_poll job_poll(struct job *self, struct async_context *cx)\n" \
    "{\n" above "    ASYNC_BEGIN(self->state, 1);\n" inside "    ASYNC_YIELD(1);\n" \
    "    ASYNC_RETURN(total);\n" \
    "    ASYNC_END;\n" \
    "}\n" \
    "void job_drop(struct job *self) { self->state = ASYNC_DONE; }\n"

#define LOST_LOCAL "    int total = self->output + 1;\n"

static const char bad[] = COROUTINE("", LOST_LOCAL);
static const char good[] = COROUTINE(LOST_LOCAL, "");
/* No branch lies in the coroutine, so only the flag brings the fault to light. */
static const char bad_with_flag[] = "#ifdef LATE\n#define EARLY_PART\n#define LATE_PART " LOST_LOCAL
                                    "#else\n#define LATE_PART\n#define EARLY_PART " LOST_LOCAL
                                    "#endif\n" COROUTINE("EARLY_PART\n", "LATE_PART\n");
static const char bad_safec[] = "#include <std/async/async.h>\n"
                                "struct Job { int st; };\n"
                                "struct Poll<int> Job::poll(&Context cx) {\n"
                                "    ASYNC_BEGIN(self.st, 1);\n"
                                "    int sum = 1;\n"
                                "    ASYNC_YIELD(1);\n"
                                "    ASYNC_RETURN(sum);\n"
                                "    ASYNC_END;\n"
                                "}\n";
static const char scala[] = "import mill._, scalalib._\n"
                            "object app extends ScalaModule {\n"
                            "  def scalaVersion = \"3.3.1\"\n"
                            "}\n";

static void set_path(const char *variable, const char *relative)
{
    g_autofree char *path = g_canonicalize_filename(relative, NULL);
    g_setenv(variable, path, TRUE);
}

static void configure_pre_commit(const char *hook_keys)
{
    g_autofree char *config =
        g_strdup_printf("repos:\n- repo: 'file://%s'\n  rev: v0.0.0\n  hooks:\n  - id: corolint\n    %s\n",
                        g_getenv("ORIGIN"), hook_keys);
    scratch_write(".pre-commit-config.yaml", config);
}

/* Commits the present sources to $ORIGIN, and lets pre-commit make its $CLONE of that. */
static void publish(void)
{
    scratch_enter();
    g_setenv("SOURCES", PROJECT_ROOT, TRUE);
    g_setenv("CMAKE_BUILD_TYPE", "None", TRUE); /* unoptimised, since that builds fastest */
    g_unsetenv("GITHUB_EVENT_NAME");
    g_unsetenv("GITHUB_SHA");
    g_setenv("COROLINT", "absent", TRUE); /* so that the hook builds its own */
    g_unsetenv("GIT_DIR");
    g_unsetenv("GIT_INDEX_FILE");
    set_path("ORIGIN", "origin");
    set_path("PRE_COMMIT_HOME", "hook store \u00e9");
    set_path("GIT_CONFIG_GLOBAL", "gitconfig");
    scratch_write("gitconfig",
                  "[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n");
    MUST(
        "git init -q origin; cd \"$SOURCES\";"
        "cp -R .pre-commit-hooks.yaml CMakeLists.txt action.yml analyzer docs rules scripts \"$ORIGIN\";"
        "cd \"$ORIGIN\"; rm -rf scripts/editors/vscode/node_modules; git add .; git commit -qm sources; git tag v0.0.0");
    configure_pre_commit("");
    g_auto(Outcome) clone =
        SHELL("git init -q; pre-commit install-hooks >&2; rm -rf .git; printf %s \"$PRE_COMMIT_HOME\"/repo*");
    ck_assert_msg(clone.status == 0, "%s", clone.err);
    g_setenv("CLONE", clone.out, TRUE);
}

static void enter_repository(void)
{
    char folder[] = "project XXXXXX";
    ck_assert_ptr_nonnull(g_mkdtemp(folder));
    ck_assert_int_eq(g_chdir(folder), 0);
    MUST("git init -q");
}

static void leave_repository(void)
{
    ck_assert_int_eq(g_chdir(".."), 0);
}

START_TEST(pre_commit_refuses_a_bad_commit_and_accepts_its_fix)
{
    configure_pre_commit("");
    scratch_write("my job.c", bad);
    scratch_write("-job.sc", bad_safec);
    scratch_write("build.sc", scala);
    expect(1, "'total'", "pre-commit install; git add .; git commit -m bad");
    scratch_write("my job.c", good);
    expect(1, "'sum'", "git add .; git commit -m 'still bad'");
    expect(0, "Passed", "git rm -qf -- -job.sc; git commit -m good");
    g_auto(Outcome) again = SHELL("pre-commit run --all-files --verbose");
    ASSERT_CONTAINS(again.out, "Passed");
    ck_assert_ptr_null(strstr(again.out, "building"));
}
END_TEST

START_TEST(pre_commit_passes_compiler_flags)
{
    scratch_write("job.c", bad_with_flag);
    scratch_write("late.h", "#define LATE\n");
    configure_pre_commit("");
    expect(0, "Passed", "git add .; pre-commit run");
    configure_pre_commit("args: [--format, gcc, --, -include, late.h]");
    expect(1, "job.c:14:1: error", "git add .; pre-commit run --files job.c");
}
END_TEST

static const char *const ways_to_break[] = {
    "echo '#define idle total' >late.h",
    "echo '#define idle total' >late.inc",
    "git rm -q early.h",
    "echo 'flags: -Didle=total' >.corolint.yaml",
};

/* The old finding and the untracked one are no part of any commit here. */
static void commit_what_can_break(void)
{
    scratch_write("job.c", "int idle;\n#include \"late.h\"\n#include \"late.inc\"\n"
                           "#if !__has_include(\"early.h\")\n#define idle total\n#endif\n" COROUTINE(
                               LOST_LOCAL, "    idle++;\n"));
    scratch_write("old.c", bad);
    MUST("touch late.h late.inc early.h .corolint.yaml; git add .; git commit -qm base");
    scratch_write("untracked.c", bad);
}

static void expect_only_the_breaking_commit_refused(const char *change)
{
    MUST("echo '/* harmless */' >late.h; git commit -am harmless; git commit --amend -m reworded");
    MUST(change);
    expect(1, "job.c:11:9", "git commit -am breaking");
}

START_TEST(pre_commit_refuses_a_commit_that_breaks_another_file)
{
    configure_pre_commit("");
    commit_what_can_break();
    MUST("pre-commit install");
    expect_only_the_breaking_commit_refused(ways_to_break[_i]);
}
END_TEST

START_TEST(git_hook_refuses_a_commit_that_breaks_another_file)
{
    g_setenv("COROLINT", COROLINT_PROGRAM, TRUE);
    commit_what_can_break();
    MUST("mkdir -p .git/hooks; cp \"$ORIGIN/scripts/hooks/git-pre-commit\" .git/hooks/pre-commit");
    expect_only_the_breaking_commit_refused(ways_to_break[_i]);
}
END_TEST

static const char *const recipes[] = {"", "args: [--since, HEAD]",
                                      "args: [--since=HEAD]\n    pass_filenames: false"};

START_TEST(every_recipe_fails_on_all_files_and_on_a_range)
{
    configure_pre_commit(recipes[_i]);
    commit_what_can_break();
    MUST("git branch base; echo '/* harmless */' >late.h; git commit -qam harmless;"
         "pre-commit run --from-ref base --to-ref HEAD");
    MUST("echo '#define idle total' >late.inc; git commit -qam breaking; pre-commit run");
    expect(1, "job.c:11:9", "pre-commit run --from-ref base --to-ref HEAD");
    expect(1, "job.c:11:9", "pre-commit run --all-files");
    expect(1, "job.c:11:9", "echo >notes; git add notes; pre-commit run -a");
}
END_TEST

START_TEST(pre_commit_follows_the_baseline_and_fixes_only_the_commit)
{
    g_setenv("COROLINT", COROLINT_PROGRAM, TRUE);
    configure_pre_commit("args: [--fix]");
    scratch_write("old.c", bad);
    MUST("\"$COROLINT\" --write-baseline known.json; echo 'baseline: known.json' >.corolint.yaml;"
         "pre-commit install; git add .; git commit -m base; pre-commit run --all-files");
    scratch_write("new.c", bad);
    scratch_write("untracked.c", bad);
    expect(1, "files were modified", "git add new.c; git commit -m new");
    MUST("git commit -am fixed; cmp old.c untracked.c; ! cmp old.c new.c");
}
END_TEST

START_TEST(missing_packages_are_named)
{
    /* pkg-config finds nothing, and these stand in for the package manager. */
    set_path("PKG_CONFIG_LIBDIR", "none");
    g_unsetenv("PKG_CONFIG_PATH");
    scratch_write("bin/apt-get", "#!/bin/sh\necho \"$@\" >>apt.log\nexit 100\n");
    scratch_write("bin/sudo", "#!/bin/sh\nexec \"$@\"\n");
    MUST("chmod +x bin/*");
    expect(2, "sudo apt-get install libglib2.0-dev libjansson-dev libyaml-dev\n",
           "PATH=$PWD/bin:$PATH \"$ORIGIN/scripts/hooks/pre-commit-entry\" job.c");
    ck_assert(!g_file_test("apt.log", G_FILE_TEST_EXISTS));
    expect(2, "installing libglib2.0-dev libjansson-dev libyaml-dev\n",
           "PATH=$PWD/bin:$PATH \"$ORIGIN/scripts/run\"");
    expect(0, "install --yes --no-install-recommends libglib2.0-dev libjansson-dev libyaml-dev\n",
           "cat apt.log");
    expect(1, "libglib2.0-dev", "cmake -S \"$ORIGIN\" -B build");
    expect(1, "LLVM_ROOT", "cmake -DLLVM_ROOT=. -P \"$ORIGIN/scripts/cmake/libclang.cmake\"");
}
END_TEST

/* Nothing can be built in $ORIGIN without the libraries. */
START_TEST(pre_commit_uses_an_installed_program_of_its_own_version)
{
    set_path("PKG_CONFIG_LIBDIR", "none");
    g_unsetenv("PKG_CONFIG_PATH");
    g_unsetenv("COROLINT");
    scratch_write("job.c", bad);
    scratch_write("old/corolint", "#!/bin/sh\necho corolint 0.1.0\n");
    MUST("chmod +x old/corolint; mkdir new; ln -s '" COROLINT_PROGRAM "' new/corolint");
    expect(1, "'total'", "PATH=$PWD/new:$PATH \"$ORIGIN/scripts/hooks/pre-commit-entry\" job.c");
    expect(2, "apt-get install", "PATH=$PWD/old:$PATH \"$ORIGIN/scripts/hooks/pre-commit-entry\" job.c");
    expect(2, "brew install",
           "OSTYPE=darwin24 PATH=$PWD/old:$PATH \"$ORIGIN/scripts/hooks/pre-commit-entry\" job.c");
}
END_TEST

START_TEST(pre_commit_sees_all_files_as_on_macos)
{
    g_setenv("OSTYPE", "darwin24", TRUE);
    configure_pre_commit("args: [--since, HEAD]");
    scratch_write("old.c", bad);
    MUST("git add .; git commit -qm base; pre-commit run --files old.c");
    expect(1, "'total'", "pre-commit run --all-files");
}
END_TEST

START_TEST(the_actions_cache_key_follows_the_sources_alone)
{
    MUST("git clone -q \"$ORIGIN\" copy; key=scripts/hooks/github-cache-key;"
         "\"$ORIGIN/$key\" >first; copy/$key >moved; echo >>copy/rules/rule.h; copy/$key >edited;"
         "grep ^corolint-" COROLINT_VERSION " first; cmp first moved; ! cmp first edited");
}
END_TEST

START_TEST(git_hook_checks_what_is_staged)
{
    g_setenv("COROLINT", COROLINT_PROGRAM, TRUE);
    scratch_write("job.c", bad);
    MUST("mkdir -p .git/hooks; cp \"$ORIGIN/scripts/hooks/git-pre-commit\" .git/hooks/pre-commit; git add .");
    scratch_write("job.c", good);
    expect(1, "'total'", "git commit -m bad");
    MUST("git add .");
    scratch_write("job.c", bad);
    expect(1, "cannot find 'absent'", "COROLINT=absent git commit -m unchecked");
    MUST("git commit -m good");
}
END_TEST

#define ACTION "COROLINT= \"$CLONE/scripts/hooks/github-action\""

START_TEST(github_action_annotates_and_fails_on_new_findings)
{
    scratch_write("my src/old.c", bad);
    scratch_write("-x/job.c", bad_with_flag);
    MUST("git add .; git commit -qm base");
    expect(1, "::error file=my src/old.c,line=6,", ACTION);
    expect(1, "::error file=my src/old.c", "INPUT_PATHS='-x\n\"my src\"' INPUT_SINCE=0000000 " ACTION);
    MUST("INPUT_PATHS=-x " ACTION);
    expect(1, "::error file=-x/job.c", "INPUT_PATHS=-x INPUT_ARGS='--strict -- -DLATE' " ACTION);
    expect(0, "my%20src/old.c", "INPUT_SINCE=HEAD INPUT_SARIF='out/a b.sarif' " ACTION "; cat out/*.sarif");
    scratch_write("new.c", bad);
    expect(1, "::error file=new.c", "git add new.c; git commit -qm new; INPUT_SINCE=HEAD~ " ACTION);
    expect(2, "unmatched quote", "INPUT_ARGS=\\' " ACTION);
    expect(2, "no SARIF report", "INPUT_ARGS=--unknown INPUT_SARIF=report " ACTION);
    expect(2, "$(touch", "INPUT_PATHS='$(touch ran)' " ACTION);
    ck_assert(!g_file_test("ran", G_FILE_TEST_EXISTS));
}
END_TEST

START_TEST(github_action_compares_with_the_first_parent_of_the_merge)
{
    scratch_write("job.c", good);
    MUST("git add .; git commit -qm base; git branch change");
    scratch_write("theirs.c", bad);
    MUST("git add .; git commit -qm theirs; git checkout -q change; git commit -q --allow-empty -m harmless;"
         "git checkout -qb merge main; git merge -q --no-ff -m merge change");
    g_setenv("GITHUB_EVENT_NAME", "pull_request", TRUE);
    MUST("GITHUB_SHA=$(git rev-parse HEAD) " ACTION);
    MUST("git clone -q --depth=1 \"file://$PWD\" .git/shallow; cd .git/shallow; " ACTION);
    expect(1, "file=theirs.c", "INPUT_SINCE=none " ACTION);
    expect(1, "file=theirs.c", "GITHUB_EVENT_NAME=push " ACTION);
    expect(1, "file=theirs.c", "GITHUB_SHA=$(git rev-parse main) " ACTION);

    scratch_write("job.c", bad);
    MUST("git checkout -q change; git commit -qam faulty; git commit -q --allow-empty -m later;"
         "git checkout -qB merge main; git merge -q --no-ff -m merge change");
    g_auto(Outcome) run = SHELL(ACTION);
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.out, "file=job.c");
    ck_assert_ptr_null(strstr(run.out, "theirs.c"));
}
END_TEST

START_TEST(the_manuals_gitlab_job_reports_all_and_fails_on_new_findings)
{
    MUST("sed -n '/^  script:/,/^  artifacts:/s/^    - //p' \"$ORIGIN/docs/integration.md\" |"
         "sed 's|/opt/corolint|\"$CLONE\"|' >job.sh");
    scratch_write("old.c", bad);
    expect(1, "'total'", "git add .; git commit -qm base; sh -e job.sh");
    expect(0, "\"check_name\"", "CI_MERGE_REQUEST_DIFF_BASE_SHA=HEAD sh -e job.sh; cat gl-code-quality.json");
    scratch_write("new.c", bad);
    expect(1, "new.c", "git add .; git commit -qm new; CI_MERGE_REQUEST_DIFF_BASE_SHA=HEAD~ sh -e job.sh");
}
END_TEST

static const char consumer[] = "cmake_minimum_required(VERSION 3.20)\n"
                               "project(consumer C)\n"
                               "find_package(corolint 0.1 REQUIRED)\n"
                               "corolint_add_lint_target(lint PATHS job.c OPTIONS --format gcc)\n"
                               "add_library(job job.c)\n"
                               "target_link_libraries(job PRIVATE corolint::async)\n"
                               "target_compile_definitions(job PRIVATE ${FLAG})\n";

/* Each leaves an installation in ./usr. */
static const char *const installers[] = {
    "cmake --install \"$CLONE/build\" --prefix first; mv first usr",
    "cpack --config \"$CLONE/build/CPackConfig.cmake\" -B .; dpkg-deb -x corolint_*.deb .;"
    "for needed in libclang1- libclang-common- libglib2.0- libjansson libyaml- libc6-dev; do"
    "    dpkg-deb -f corolint_*.deb Depends | grep -F $needed;"
    "done",
    /* Apart from the C library, all that it loads is its own. */
    "\"$CLONE/scripts/package\" --unpacked first; mv first usr;"
    "echo '#include <std/async/coro.h>' >probe.c;"
    "LD_DEBUG=libs usr/libexec/corolint --no-cache probe.c 2>&1 | sed -n 's/.*calling init: //p' >loaded;"
    "grep -F \"$PWD/usr/lib/corolint/libclang.so\" loaded;"
    "test -z \"$(grep -vF \"$PWD/usr/\" loaded | grep -vE '/(ld-linux[^/]*|libc|libm).so')\";"
    "echo '#include <errno.h>' | " C_COMPILER " -E -nostdinc -Iusr/lib/corolint/libc - >/dev/null;"
    "cd usr/share/doc/corolint; grep -q Apache licences/libclang1-*; grep -q glib2.0 licences/SOURCES",
};

START_TEST(an_installation_works_with_the_checkout_gone)
{
    MUST("\"$CLONE/scripts/run\" --version");
    MUST(installers[_i]);
    scratch_write("bad.c", bad);
    scratch_write("job.c", bad_with_flag);
    scratch_write("CMakeLists.txt", consumer);
    g_auto(Outcome) away = SHELL("mv \"$CLONE\" moved; trap 'mv moved \"$CLONE\"' EXIT;"
                                 "usr/bin/corolint --strict job.c;"
                                 "ln -s usr/bin/corolint link; ./link --format gcc bad.c || true;"
                                 "cmake -B out -DCMAKE_PREFIX_PATH=\"$PWD/usr\";"
                                 "cmake --build out --target all lint;"
                                 "cmake -B out -DFLAG=LATE;"
                                 "! cmake --build out --target lint");
    ck_assert_msg(away.status == 0, "%.1500s%.1500s", away.out, away.err);
    ASSERT_CONTAINS(away.out, "bad.c:6:9: error");
    ASSERT_CONTAINS(away.out, "job.c:14:1: error");
    MUST(
        "cd usr/share/doc/corolint/docs; ls $(grep -o '[.][.]/scripts/[^)]*' editors.md) ../../../corolint/stand_ins");
    expect(0, "corolint " COROLINT_VERSION, "cat usr/share/man/man1/corolint.1");
}
END_TEST

START_TEST(the_man_page_has_every_option)
{
    g_auto(Outcome) help = RUN_COROLINT("--help");
    g_auto(Outcome) page = SHELL("tr -d '\\\\' <\"$ORIGIN/docs/corolint.1\"");
    g_auto(GStrv) words = g_regex_split_simple("(--[a-z-]+)", help.out, 0, 0);
    ck_assert_uint_gt(g_strv_length(words), 1);
    for (char **word = words; *word; word++) {
        if (g_regex_match_simple("^--[a-z]", *word, 0, 0))
            ASSERT_CONTAINS(page.out, *word);
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("adoption");
    tcase_add_unchecked_fixture(tests, publish, scratch_leave);
    tcase_add_checked_fixture(tests, enter_repository, leave_repository);
    tcase_add_test(tests, pre_commit_refuses_a_bad_commit_and_accepts_its_fix);
    tcase_add_test(tests, pre_commit_passes_compiler_flags);
    tcase_add_loop_test(tests, pre_commit_refuses_a_commit_that_breaks_another_file, 0,
                        G_N_ELEMENTS(ways_to_break));
    tcase_add_loop_test(tests, git_hook_refuses_a_commit_that_breaks_another_file, 0,
                        G_N_ELEMENTS(ways_to_break));
    tcase_add_loop_test(tests, every_recipe_fails_on_all_files_and_on_a_range, 0, G_N_ELEMENTS(recipes));
    tcase_add_test(tests, pre_commit_follows_the_baseline_and_fixes_only_the_commit);
    tcase_add_test(tests, github_action_compares_with_the_first_parent_of_the_merge);
    tcase_add_test(tests, missing_packages_are_named);
    tcase_add_test(tests, pre_commit_uses_an_installed_program_of_its_own_version);
    tcase_add_test(tests, pre_commit_sees_all_files_as_on_macos);
    tcase_add_test(tests, the_actions_cache_key_follows_the_sources_alone);
    tcase_add_test(tests, git_hook_checks_what_is_staged);
    tcase_add_test(tests, github_action_annotates_and_fails_on_new_findings);
    tcase_add_test(tests, the_manuals_gitlab_job_reports_all_and_fails_on_new_findings);
    tcase_add_loop_test(tests, an_installation_works_with_the_checkout_gone, 0, G_N_ELEMENTS(installers));
    tcase_add_test(tests, the_man_page_has_every_option);

    Suite *suite = suite_create("adoption");
    suite_add_tcase(suite, tests);
    return suite;
}
