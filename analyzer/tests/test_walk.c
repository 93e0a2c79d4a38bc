/* Which files a folder stands for. */
#include "base/each.h"
#include "driver/walk.h"
#include "project/paths.h"
#include "support/faults.h"
#include "support/suite.h"

static void expect_files(const char *expected, const char *const *paths)
{
    g_autofree char *here = real_path(".");
    g_autoptr(Report) unread = report_new();
    g_autoptr(GPtrArray) files = find_source_files(paths, NULL, unread);
    g_autoptr(GString) names = g_string_new(NULL);
    FOR_EACH(const char *, path, files)
        g_string_append_printf(names, "%s%s", path_at > 0 ? " " : "", path_shorten(here, path));
    ck_assert_str_eq(names->str, expected);
    ck_assert_uint_eq(unread->incomplete->len, 0);
}

#define EXPECT_FILES(expected, ...) expect_files(expected, (const char *const[]){__VA_ARGS__, NULL})

START_TEST(takes_sources_once_and_in_order)
{
    shell("mkdir -p b/deep .hidden; touch b/deep/x.cpp b/y.h a.c notes.txt .hidden/z.c");
    EXPECT_FILES(".hidden/z.c a.c b/deep/x.cpp b/y.h", "b", ".", "./b/../a.c");
    EXPECT_FILES("missing.c notes.txt", "notes.txt", "missing.c");
}
END_TEST

START_TEST(leaves_out_the_dependencies_of_a_package)
{
    shell(
        "mkdir -p app/deps/far plain/deps; touch app/Package.toml app/a.sc app/deps/far/b.sc plain/deps/c.c");
    EXPECT_FILES("app/a.sc plain/deps/c.c", ".");
    EXPECT_FILES("app/deps/far/b.sc", "app/deps");
}
END_TEST

START_TEST(leaves_out_what_git_ignores)
{
    start_repository();
    shell(
        "mkdir -p build/sub new/out; touch build/a.c build/sub/b.c new/c.c new/gen_d.c new/out/e.c gen_kept.c;"
        "printf 'build/\\ngen_*\\nout\\n' >.gitignore; git add -f gen_kept.c");
    EXPECT_FILES("gen_kept.c new/c.c", ".");
    EXPECT_FILES("new/c.c", "new");
    EXPECT_FILES("build/a.c build/sub/b.c new/gen_d.c", "build", "new/gen_d.c");
    EXPECT_FILES("build/sub/b.c", "build/sub");
}
END_TEST

START_TEST(asks_each_nested_repository)
{
    start_repository();
    shell("git init -q ./-inner; touch ./-inner/a.c ./-inner/gen.c gen.c; echo gen.c >./-inner/.gitignore");
    EXPECT_FILES("-inner/a.c gen.c", ".");
    g_setenv("GIT_DIR", ".git", TRUE);
    g_setenv("GIT_INDEX_FILE", ".git/index", TRUE);
    EXPECT_FILES("-inner/a.c gen.c", ".");
}
END_TEST

START_TEST(checks_everything_when_git_is_missing)
{
    start_repository();
    shell("touch a.c gen.c; echo gen.c >.gitignore");
    g_autofree char *search_path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", "/nonexistent", TRUE);
    EXPECT_FILES("a.c gen.c", ".");
    g_setenv("PATH", search_path, TRUE);
}
END_TEST

START_TEST(follows_links_out_but_not_round_or_up)
{
    shell(
        "mkdir -p top/sub lib; touch top/a.c lib/b.c above.c; cd top;"
        "ln -s . self; ln -s .. up; ln -s ../../top sub/back; ln -s loop.c loop.c; ln -s nowhere dangling.c;"
        "ln -s a.c alias.c; ln -s ../lib lib; ln -s . ../lib/again; mkfifo pipe.c pipe.sc; mkdir folder.c");
    EXPECT_FILES("lib/b.c top/a.c", "top");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("walk");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_test(tests, takes_sources_once_and_in_order);
    tcase_add_test(tests, leaves_out_the_dependencies_of_a_package);
    tcase_add_test(tests, leaves_out_what_git_ignores);
    tcase_add_test(tests, asks_each_nested_repository);
    tcase_add_test(tests, checks_everything_when_git_is_missing);
    tcase_add_test(tests, follows_links_out_but_not_round_or_up);
    Suite *suite = suite_create("walk");
    suite_add_tcase(suite, tests);
    return suite;
}
