/* Which databases and entries count for a file. */
#include "base/each.h"
#include "project/discovery.h"
#include "project/lookup.h"
#include "support/scratch.h"
#include "support/suite.h"

#include <string.h>
#include <unistd.h>

/* The local is lost with -DKEPT=kept. */
static const char coroutine[] =
    "#define PAUSE() do { *at = __LINE__; return 0; case __LINE__:; } while (0)\n"
    "int step(int *at, int seen)\n{\n    int kept;\n    switch (*at) {\n    case 0:\n"
    "        kept = seen;\n        PAUSE();\n        return KEPT;\n    }\n    return 0;\n}\n";

static void set_up(void)
{
    scratch_enter();
    scratch_write(".git/HEAD", "");
    scratch_write("src/a.c", coroutine);
}

/* It has one entry for `file` with each of the commands, which semicolons part. */
static void write_database(const char *folder, const char *file, const char *commands)
{
    g_autofree char *here = g_get_current_dir();
    g_auto(GStrv) lines = g_strsplit(commands, ";", -1);
    g_autoptr(GString) text = g_string_new("[");
    for (char **line = lines; *line; line++)
        g_string_append_printf(text, "{\"directory\": \"%s\", \"file\": \"%s\", \"command\": \"%s\"}%s", here,
                               file, *line, line[1] ? "," : "]");
    g_autofree char *path = g_build_filename(folder, COMMANDS_NAME, NULL);
    scratch_write(path, text->str);
}

static void assert_builds(const char *file, const char *const *named, const char *wanted)
{
    static const char *const origins[] = {
        [ORIGIN_OWN_ENTRY] = "own", [ORIGIN_FLAGS_FILE] = "common", [ORIGIN_BORROWED_ENTRY] = "borrowed"};
    g_autofree char *path = real_path(file);
    struct unit *unit = unit_new(path, LANGUAGE_C);
    struct disk *disk = disk_new();
    disk_begin(disk, unit, NULL);
    struct projects *projects = projects_new(disk, NULL);
    struct databases *databases = databases_new(named, NULL);
    g_autoptr(GPtrArray) builds = databases_builds_of(databases, projects, path, NULL, unit);
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH(const struct build *, build, builds)
        g_string_append_printf(text, "[%s: %s %s]", build->name, origins[build->origin],
                               flags_value(build->flags, "-D"));
    databases_free(databases);
    projects_free(projects);
    disk_free(disk);
    unit_free(unit);
    ck_assert_str_eq(text->str, wanted);
}

START_TEST(each_distinct_entry_counts_once)
{
    write_database("build", "src/a.c", "cc -DA -O0;cc -DA -O2 -o other.o;cc -DB");
    write_database(".pio/build/uno", "src/a.c", "cc -DC");
    write_database("boards/x/out", ".\\\\src\\\\a.c", "cc -DB;cc -DD");
    write_database("tools", "src/b.c", "cc -DE");
    ck_assert_int_eq(symlink("build/" COMMANDS_NAME, COMMANDS_NAME), 0);
    assert_builds(
        "src/a.c", NULL,
        "[build: own A][build, entry 3: own B][.pio/build/uno: own C][boards/x/out, entry 2: own D]");
}

START_TEST(named_databases_add_up_and_hide_the_others)
{
    write_database("build", "src/a.c", "cc -DA");
    write_database("two", "src/a.c", "cc -DB");
    scratch_write("one/" FLAGS_NAME, "-DC");
    assert_builds("src/a.c", (const char *const[]){"two", "one", "two", NULL}, "[two: own B][one: common C]");
}

START_TEST(a_flags_file_serves_what_no_nearer_database_lists)
{
    write_database(".", "src/a.c", "cc -DA");
    scratch_write(FLAGS_NAME, "-DB");
    assert_builds("src/a.c", NULL, "[compile_commands.json: own A]");
    assert_builds("src/b.c", NULL, "[compile_flags.txt: common B]");
}

START_TEST(flags_are_borrowed_from_the_nearest_file_of_any_database)
{
    write_database("build", "ui/b.c", "cc -DFAR");
    write_database("boards/x/out", "src/b.c", "cc -DNEAR");
    assert_builds("src/a.c", NULL, "[boards/x/out: borrowed NEAR]");
}

START_TEST(a_vendors_database_lends_nothing)
{
    write_database("vendor/kit", "/home/someone/kit/b.c", "cc -DFOREIGN");
    assert_builds("src/a.c", NULL, "");
}

static const char *const patterns[][2] = {
    {"boards/a/out", "boards/a/out"},
    {"boards/a/out/compile_commands.json", "boards/a/out"},
    {"boards/*/out", "boards/a/out boards/b/out"},
    {"boards\\b\\out", "boards/b/out"},
    {"boards/a/out/*", "boards/a/out"},
    {"**/uno", ".pio/build/uno"},
    {"boards/**", "boards/a/out boards/b/out"},
    {"**/compile_commands.json", ".pio/build/uno boards/a/out boards/b/out"},
    {"src", ""},
};

START_TEST(patterns_name_databases)
{
    g_autofree char *root = real_path("odd [name]");
    write_database("odd [name]/boards/a/out", "a.c", "cc");
    scratch_write("odd [name]/boards/a/out/a.o", "");
    write_database("odd [name]/boards/b/out", "a.c", "cc");
    write_database("odd [name]/.pio/build/uno", "a.c", "cc");
    g_autoptr(GPtrArray) paths = databases_matching(root, patterns[_i][0]);
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH(const char *, path, paths)
        g_string_append_printf(text, "%s ", path + strlen(root) + 1);
    g_string_replace(text, "/" COMMANDS_NAME, "", 0);
    ck_assert_str_eq(g_strchomp(text->str), patterns[_i][1]);
}

START_TEST(the_config_names_databases_and_the_command_line_overrides_it)
{
    write_database("build", "src/a.c", "cc -DKEPT=0");
    write_database("boards/x/out", "src/a.c", "cc -DKEPT=kept");
    scratch_write("src/.corolint.yaml", "databases: ['../boards/*/out']\n");
    g_auto(Outcome) configured = RUN_COROLINT("src");
    ck_assert_int_eq(configured.status, 1);
    g_auto(Outcome) named = RUN_COROLINT("-p", "build", "src");
    ck_assert_int_eq(named.status, 0);
    g_auto(Outcome) both = RUN_COROLINT("-p", "boards/x/out", "-pbuild", "src");
    ck_assert_int_eq(both.status, 1);
}

START_TEST(a_configured_database_must_exist)
{
    scratch_write(".corolint.yaml", "databases: [out/*]\n");
    g_auto(Outcome) run = RUN_COROLINT("src");
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.err,
                    ".corolint.yaml:1:13: there is no compile_commands.json or compile_flags.txt at 'out/*'");
}

START_TEST(a_corrupt_database_in_any_folder_fails_the_run)
{
    scratch_write("boards/x/out/" COMMANDS_NAME, "[{");
    g_auto(Outcome) run = RUN_COROLINT("--format", "json", "src", "--", "-DKEPT=0");
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.out, "is not valid JSON");
}

Suite *test_suite(void)
{
    TCase *tests = tcase_create("builds");
    tcase_add_checked_fixture(tests, set_up, scratch_leave);
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, each_distinct_entry_counts_once);
    tcase_add_test(tests, named_databases_add_up_and_hide_the_others);
    tcase_add_test(tests, a_flags_file_serves_what_no_nearer_database_lists);
    tcase_add_test(tests, flags_are_borrowed_from_the_nearest_file_of_any_database);
    tcase_add_test(tests, a_vendors_database_lends_nothing);
    tcase_add_loop_test(tests, patterns_name_databases, 0, G_N_ELEMENTS(patterns));
    tcase_add_test(tests, the_config_names_databases_and_the_command_line_overrides_it);
    tcase_add_test(tests, a_configured_database_must_exist);
    tcase_add_test(tests, a_corrupt_database_in_any_folder_fails_the_run);
    Suite *suite = suite_create("builds");
    suite_add_tcase(suite, tests);
    return suite;
}
