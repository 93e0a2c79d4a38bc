/* The cache gives what a fresh run would. Each file has an #error, whose words show what was read. */
#include "driver/cache.h"
#include "driver/dependencies.h"
#include "support/faults.h"
#include "support/suite.h"

#include "base/system.h"

#include <glib/gstdio.h>
#include <sys/wait.h>
#include <utime.h>

static const char cache_folder[] = ".cache/corolint";

/* A result is stored only if its files are older than the run, by the file system's clock. */
static void let_files_settle(void)
{
    for (struct timespec start = system_file_clock(); system_file_clock().tv_nsec == start.tv_nsec;)
        g_usleep(G_TIME_SPAN_MILLISECOND);
    for (struct timespec start = system_file_clock(); system_file_clock().tv_nsec == start.tv_nsec;)
        g_usleep(G_TIME_SPAN_MILLISECOND);
}

static struct job usual_job(void)
{
    static char *flags[3];
    if (!flags[0]) {
        g_autofree char *here = real_path(".");
        flags[0] = g_strconcat("-I", here, "/first", NULL);
        flags[1] = g_strconcat("-I", here, "/second", NULL);
    }
    return (struct job){.load = {.path = "src/a.c", .flags = (const char *const *)flags, .strict = true}};
}

static void set_up(void)
{
    scratch_enter();
    scratch_write("src/a.c", "#include \"b.h\"\n");
    scratch_write("second/b.h", "#error one\n");
    scratch_write("first/other.h", "");
}

/* Gives whether a worker was needed. */
static bool assert_reads(struct job job, const char *words)
{
    let_files_settle();
    g_autoptr(Runner) runner = runner_new(&(struct runner_options){.use_cache = true}, NULL);
    g_autoptr(Report) report = runner_check(runner, &job);
    ck_assert_uint_eq(report->incomplete->len, 1);
    ASSERT_CONTAINS(((const struct incomplete *)report->incomplete->pdata[0])->reason, words);
    return waitpid(-1, NULL, WNOHANG) == 0;
}

static void assert_miss(struct job job, const char *words)
{
    ck_assert_msg(assert_reads(job, words), "a stale entry was used");
}

static void assert_hit(struct job job, const char *words)
{
    ck_assert_msg(!assert_reads(job, words), "a worker was started");
}

START_TEST(files_that_were_only_touched_are_a_hit)
{
    assert_miss(usual_job(), "one");
    assert_hit(usual_job(), "one");
    scratch_write("second/b.h", "#error one\n");
    scratch_write("src/.a.c.swp", "");
    assert_hit(usual_job(), "one");
}
END_TEST

START_TEST(a_header_of_the_same_size_and_time_is_a_miss)
{
    struct utimbuf old_time = {1, 1};
    ck_assert_int_eq(g_utime("second/b.h", &old_time), 0);
    assert_miss(usual_job(), "one");
    scratch_write("second/b.h", "#error two\n");
    ck_assert_int_eq(g_utime("second/b.h", &old_time), 0);
    assert_miss(usual_job(), "two");
}
END_TEST

START_TEST(a_header_that_appears_earlier_is_a_miss)
{
    assert_miss(usual_job(), "one");
    scratch_write("first/b.h", "#error earlier\n");
    assert_miss(usual_job(), "earlier");
    scratch_write("src/b.h", "#error beside\n");
    assert_miss(usual_job(), "beside");
    ck_assert_int_eq(g_remove("src/b.h"), 0);
    assert_miss(usual_job(), "earlier");
}
END_TEST

START_TEST(one_of_very_many_absent_headers_that_appears_is_a_miss)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 600; i++) {
        g_autofree char *path = g_strdup_printf("second/%d.h", i);
        scratch_write(path, "");
        g_string_append_printf(text, "#include <%d.h>\n", i);
    }
    scratch_write("second/599.h", "#error one\n");
    scratch_write("src/a.c", text->str);
    assert_miss(usual_job(), "one");
    assert_hit(usual_job(), "one");
    scratch_write("first/599.h", "#error earlier\n");
    assert_miss(usual_job(), "earlier");
}
END_TEST

START_TEST(only_a_namesake_of_a_guessed_header_is_a_miss)
{
    const struct job guessing = {.load = {.path = "src/a.c", .strict = true}};
    scratch_write("README", "");
    assert_miss(guessing, "one");
    scratch_write("first/unrelated.h", "");
    assert_hit(guessing, "one");
    scratch_write("src/deep/b.h", "#error nearer\n");
    assert_miss(guessing, "nearer");
}
END_TEST

START_TEST(a_link_that_leads_elsewhere_is_a_miss)
{
    scratch_write("other/b.h", "#error two\n");
    ck_assert_int_eq(symlink("../second/b.h", "first/b.h"), 0);
    assert_miss(usual_job(), "one");
    ck_assert_int_eq(g_remove("first/b.h"), 0);
    ck_assert_int_eq(symlink("../other/b.h", "first/b.h"), 0);
    assert_miss(usual_job(), "two");
}
END_TEST

START_TEST(a_new_compilation_database_is_a_miss)
{
    scratch_write("second/b.h", "#ifdef TWO\n#error two\n#else\n#error one\n#endif\n");
    assert_miss(usual_job(), "one");
    scratch_write(".pio/build/uno/a.o", "");
    assert_hit(usual_job(), "one");
    g_autofree char *here = real_path(".");
    g_autofree char *database = g_strdup_printf(
        "[{\"directory\": \"%s\", \"file\": \"src/a.c\", \"command\": \"cc -DTWO -c src/a.c\"}]", here);
    scratch_write(".pio/build/uno/compile_commands.json", database);
    assert_miss(usual_job(), "two");
}
END_TEST

START_TEST(a_newly_installed_target_library_is_a_miss)
{
    scratch_write("second/b.h", "#if __has_include(<stdio.h>)\n#error two\n#else\n#error one\n#endif\n");
    scratch_write("kit/bin/none-such-elf-gcc", "");
    scratch_write("compile_commands.json",
                  "[{\"file\": \"src/a.c\", \"command\": \"kit/bin/none-such-elf-gcc\"}]");
    assert_miss(usual_job(), "one");
    assert_hit(usual_job(), "one");
    scratch_write("kit/none-such-elf/include/stdio.h", "");
    assert_miss(usual_job(), "two");
}
END_TEST

START_TEST(each_option_has_its_own_entry)
{
    struct job jobs[] = {usual_job(), usual_job(), usual_job(), usual_job(), usual_job()};
    jobs[1].load.flags = (const char *[]){jobs[0].load.flags[1], NULL};
    jobs[2].analysis.with_fixes = true;
    jobs[3].analysis.models = (const char *[]){"grab: lock $1", NULL};
    jobs[4].analysis.optional_rules = (const char *[]){"shared-static", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++)
        assert_miss(jobs[i], "one");
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++)
        assert_hit(jobs[i], "one");
}
END_TEST

START_TEST(unsaved_text_is_neither_served_nor_stored)
{
    assert_miss(usual_job(), "one");
    g_autoptr(GHashTable) overlays = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct job job = usual_job();
    job.load.overlays = overlays;
    g_hash_table_insert(overlays, real_path("unrelated.c"), "");
    assert_hit(job, "one");
    g_hash_table_insert(overlays, real_path("second/b.h"), "#error unsaved\n");
    assert_miss(job, "unsaved");
    assert_hit(usual_job(), "one");
}
END_TEST

START_TEST(a_file_saved_during_the_run_is_not_stored)
{
    let_files_settle();
    struct runner *runner = runner_new(&(struct runner_options){.use_cache = true}, NULL);
    scratch_write("second/b.h", "#error two\n");
    struct job job = usual_job();
    report_free(runner_check(runner, &job));
    runner_free(runner);
    assert_miss(job, "two");
}
END_TEST

START_TEST(a_corrupt_entry_is_a_miss)
{
    assert_miss(usual_job(), "one");
    g_auto(Outcome) found = RUN("find", cache_folder, "-type", "f");
    const char *path = g_strchomp(found.out);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    ck_assert(g_file_get_contents(path, &bytes, &size, NULL));
    const gsize cuts[] = {0, 1, size / 2, size - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++) {
        ck_assert(g_file_set_contents(path, bytes, (gssize)cuts[i], NULL));
        assert_miss(usual_job(), "one");
    }
    for (char *word = bytes; (word = memmem(word, size - (gsize)(word - bytes), "one", 3));)
        *word = 'O';
    ck_assert(g_file_set_contents(path, bytes, (gssize)size, NULL));
    assert_miss(usual_job(), "one");
    assert_hit(usual_job(), "one");
}
END_TEST

START_TEST(a_cache_that_cannot_be_made_does_no_harm)
{
    scratch_write(cache_folder, "a file in the way");
    assert_miss(usual_job(), "one");
    assert_miss(usual_job(), "one");
}
END_TEST

START_TEST(runs_at_once_agree)
{
    enum { RUNS = 4 };
    GPid runs[RUNS];
    let_files_settle();
    const char *argv[] = {"sh", "-c", "\"$0\" --strict src -- -Isecond 2>&1 | grep -q 'one'",
                          COROLINT_PROGRAM, NULL};
    for (int i = 0; i < RUNS; i++)
        ck_assert(g_spawn_async(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                NULL, NULL, &runs[i], NULL));
    for (int i = 0; i < RUNS; i++) {
        int status = -1;
        ck_assert_int_eq(waitpid(runs[i], &status, 0), runs[i]);
        ck_assert_int_eq(status, 0);
    }
    g_auto(Outcome) drafts = RUN("find", cache_folder, "-type", "f", "-name", "*.*");
    ck_assert_str_eq(drafts.out, "");
}
END_TEST

START_TEST(a_safec_file_depends_on_its_whole_package)
{
    static const char manifest[] = "[package]\nname = \"app\"\n[build]\ncompat_preprocessor = true\n";
    scratch_write("app/Package.toml", manifest);
    scratch_write("app/src/job.sc", "#include <std/async/coro.h>\n"
                                    "struct Job { int state; Poll<int> poll(&Context cx); void drop(); };\n"
                                    "Poll<int> Job::poll(&Context cx) {\n"
                                    "    ASYNC_BEGIN(self.state, 1)\n"
                                    "    rest();\n"
                                    "    ASYNC_YIELD(1)\n"
                                    "    ASYNC_RETURN(0)\n"
                                    "    ASYNC_END\n"
                                    "}\n"
                                    "void Job::drop() { self.state = ASYNC_DONE; }\n");
    let_files_settle();
    EXPECT_FINDINGS(0, "", "app/src/job.sc");
    scratch_write("app/src/rest.sc", "void rest() { usleep(1); }\n");
    let_files_settle();
    EXPECT_FINDINGS(1, "app/src/job.sc:5:blocking-call", "app/src/job.sc");
    scratch_write("app/src/rest.sc", "void rest() {}\n");
    let_files_settle();
    EXPECT_FINDINGS(0, "", "app/src/job.sc");
    scratch_write("app/Package.toml", "[package]\nname = \"app\"\n");
    EXPECT_FINDINGS(1, "app/src/job.sc:4:malformed-coroutine", "app/src/job.sc");
}
END_TEST

START_TEST(trimming_keeps_the_entries_used_last)
{
    enum { ENTRY_BYTES = 1024 * 1024 };
    g_autofree char *filling = g_strnfill(ENTRY_BYTES, 'x');
    const char *const paths[] = {"shard/b", "shard/d", "shard/a", "shard/c"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        scratch_write(paths[i], filling);
        ck_assert_int_eq(g_utime(paths[i], &(struct utimbuf){1, (time_t)i}), 0);
    }
    cache_trim("shard", (gint64)ENTRY_BYTES * 5 / 2);
    g_auto(Outcome) listing = RUN("ls", "shard");
    ck_assert_str_eq(listing.out, "a\nc\n");
}
END_TEST

START_TEST(an_empty_home_leaves_no_cache_among_the_sources)
{
    let_files_settle();
    shell("cd second; HOME= XDG_CACHE_HOME= \"$0\" ../src/a.c; test ! -e .cache");
}
END_TEST

START_TEST(a_header_that_a_macro_asks_about_is_a_miss)
{
    scratch_write("src/a.c", "#define HAS(name) __has_include(name)\n#if HAS(<c.h>)\n#error two\n"
                             "#elif HAS(\"d.h\")\n#error three\n#else\n#error one\n#endif\n");
    assert_miss(usual_job(), "one");
    assert_hit(usual_job(), "one");
    scratch_write("src/d.h", "");
    assert_miss(usual_job(), "three");
    scratch_write("first/c.h", "");
    assert_miss(usual_job(), "two");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cache");
    TCase *cases = tcase_create("cache");
    tcase_add_checked_fixture(cases, set_up, scratch_leave);
    tcase_add_test(cases, files_that_were_only_touched_are_a_hit);
    tcase_add_test(cases, a_header_of_the_same_size_and_time_is_a_miss);
    tcase_add_test(cases, a_header_that_appears_earlier_is_a_miss);
    tcase_add_test(cases, only_a_namesake_of_a_guessed_header_is_a_miss);
    tcase_add_test(cases, one_of_very_many_absent_headers_that_appears_is_a_miss);
    tcase_add_test(cases, a_link_that_leads_elsewhere_is_a_miss);
    tcase_add_test(cases, a_new_compilation_database_is_a_miss);
    tcase_add_test(cases, a_newly_installed_target_library_is_a_miss);
    tcase_add_test(cases, each_option_has_its_own_entry);
    tcase_add_test(cases, unsaved_text_is_neither_served_nor_stored);
    tcase_add_test(cases, a_file_saved_during_the_run_is_not_stored);
    tcase_add_test(cases, a_corrupt_entry_is_a_miss);
    tcase_add_test(cases, a_cache_that_cannot_be_made_does_no_harm);
    tcase_add_test(cases, runs_at_once_agree);
    tcase_add_test(cases, a_safec_file_depends_on_its_whole_package);
    tcase_add_test(cases, trimming_keeps_the_entries_used_last);
    tcase_add_test(cases, an_empty_home_leaves_no_cache_among_the_sources);
    tcase_add_test(cases, a_header_that_a_macro_asks_about_is_a_miss);
    suite_add_tcase(suite, cases);
    return suite;
}
