/* Runs --fix on the cases in testdata/fixes, whose README.md says what each must give. */
#include "base/each.h"
#include "base/json_values.h"
#include "driver/walk.h"
#include "support/scratch.h"
#include "support/suite.h"

#include <string.h>

#define FOLDER PROJECT_ROOT "/testdata/fixes"

enum { INDENT = 4 };
enum saving { SAVED_PLAIN, SAVED_ON_WINDOWS, SAVED_WITH_TABS, SAVING_COUNT };

static GPtrArray *cases;

static GPtrArray *files_of(const char *name)
{
    g_autoptr(Report) unread = report_new();
    g_autofree char *path = g_build_filename(FOLDER, name, NULL);
    return find_source_files((const char *const[]){path, NULL}, NULL, unread);
}

static const char *in_scratch(const char *path)
{
    return g_strrstr(path, "/testdata/fixes/") + strlen("/testdata/fixes/");
}

/* A line that is indented by no whole number of levels is lined up under another, with spaces. */
static void indent_with_tabs(GString *text)
{
    size_t levels = 0;
    for (size_t at = 0; at < text->len; at += strcspn(text->str + at, "\n") + 1) {
        size_t spaces = strspn(text->str + at, " ");
        levels = spaces % INDENT == 0 ? spaces / INDENT : MIN(levels, spaces / INDENT);
        g_string_erase(text, (gssize)at, (gssize)(levels * INDENT));
        for (size_t i = 0; i < levels; i++)
            g_string_insert_c(text, (gssize)at, '\t');
    }
}

static char *saved_as(const char *path, enum saving saving)
{
    g_autofree char *plain = scratch_read(path);
    GString *text = g_string_new(plain);
    if (saving == SAVED_ON_WINDOWS) {
        g_string_replace(text, "\n", "\r\n", 0);
        g_string_prepend(text, "\xEF\xBB\xBF");
    } else if (saving == SAVED_WITH_TABS) {
        indent_with_tabs(text);
    }
    return g_string_free(text, FALSE);
}

static void copy_case(const GPtrArray *files, enum saving saving)
{
    g_auto(Outcome) copy = RUN("cp", "-R", (FOLDER "/."), ".");
    ck_assert_int_eq(copy.status, 0);
    FOR_EACH(const char *, file, files) {
        g_autofree char *text = saved_as(file, saving);
        scratch_write(in_scratch(file), text);
    }
}

static void assert_texts(const GPtrArray *files, enum saving saving, bool is_fixed)
{
    FOR_EACH(const char *, file, files) {
        g_autofree char *fixed = g_strconcat(file, ".fixed", NULL);
        g_autofree char *actual = scratch_read(in_scratch(file));
        g_autofree char *original = saved_as(file, saving);
        if (is_fixed && saving == SAVED_PLAIN && g_getenv("COROLINT_REFRESH") &&
            !g_str_equal(actual, original))
            scratch_write(fixed, actual);
        g_autofree char *expected =
            saved_as(is_fixed && g_file_test(fixed, G_FILE_TEST_EXISTS) ? fixed : file, saving);
        scratch_write("expected", expected);
        g_auto(Outcome) difference = RUN("diff", "-u", "expected", in_scratch(file));
        ck_assert_msg(difference.status == 0, "%.3000s", difference.out);
    }
}

static void assert_compiles(const GPtrArray *files)
{
    FOR_EACH(const char *, file, files) {
        if (!g_str_has_suffix(file, ".c"))
            continue;
        g_auto(Outcome) build = RUN(C_COMPILER, "-fsyntax-only", "-Wall", "-Werror",
                                    "-Wno-misleading-indentation", "-I", REFERENCE_HEADERS, in_scratch(file));
        ck_assert_msg(build.status == 0, "%.3000s", build.err);
    }
}

static void assert_no_fix_is_offered(const char *name)
{
    g_auto(Outcome) run = RUN_COROLINT("--format", "json", name);
    ck_assert_msg(run.status == 1, "%.3000s", run.err);
    json_auto_t *report = json_loads(run.out, 0, NULL);
    const json_t *findings = json_object_get(report, "findings");
    g_autoptr(GHashTable) faulty = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        const char *function = json_string_value(json_object_get(finding, "function"));
        g_hash_table_add(faulty, (void *)function);
        ck_assert_msg(json_array_size(json_object_get(finding, "fixes")) == 0, "'%s' has a fix", function);
    }
    ck_assert_uint_eq(g_hash_table_size(faulty), json_array_size(json_object_get(report, "coroutines")));
}

static void assert_fixes(const char *name, const GPtrArray *files, enum saving saving)
{
    const char *permission = g_str_has_prefix(name, "unsafe") ? "--unsafe-fixes" : NULL;
    g_auto(Outcome) first = RUN_COROLINT("--fix", name, permission);
    assert_texts(files, saving, true);
    ck_assert_msg(first.status == 0, "%.2000s%.1000s", first.out, first.err);
    ASSERT_CONTAINS(first.err, "fixed");
    if (saving != SAVED_PLAIN)
        return;
    assert_compiles(files);
    g_auto(Outcome) second = RUN_COROLINT("--fix", name, permission);
    ck_assert_int_eq(second.status, 0);
    assert_texts(files, saving, true);
}

static void assert_left_with_reasons(const char *name, const GPtrArray *files, enum saving saving)
{
    static const char mark[] = "// because: ";
    g_auto(Outcome) safe = RUN_COROLINT("--fix", name);
    ck_assert_int_eq(safe.status, 1);
    assert_texts(files, saving, false);
    FOR_EACH(const char *, file, files) {
        g_autofree char *text = scratch_read(file);
        for (const char *at = text; (at = strstr(at, mark));) {
            at += strlen(mark);
            g_autofree char *reason = g_strndup(at, strcspn(at, "\n"));
            ASSERT_CONTAINS(safe.err, reason);
        }
    }
}

START_TEST(case_is_fixed_as_recorded)
{
    const char *name = cases->pdata[_i / SAVING_COUNT];
    enum saving saving = (enum saving)(_i % SAVING_COUNT);
    g_autoptr(GPtrArray) files = files_of(name);
    ck_assert_uint_gt(files->len, 0);
    copy_case(files, saving);
    if (g_str_has_prefix(name, "unsafe"))
        assert_left_with_reasons(name, files, saving);
    if (g_str_has_prefix(name, "uncertain"))
        assert_no_fix_is_offered(name);
    else
        assert_fixes(name, files, saving);
}
END_TEST

START_TEST(there_are_cases)
{
    ck_assert_uint_gt(cases->len, 0);
}
END_TEST

Suite *test_suite(void)
{
    cases = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(FOLDER, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_str_has_suffix(name, ".fixed") && !g_str_has_suffix(name, ".md") && !g_str_equal(name, "lib"))
            g_ptr_array_add(cases, g_strdup(name));
    }
    TCase *tests = tcase_create("fixes");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_test(tests, there_are_cases);
    tcase_add_loop_test(tests, case_is_fixed_as_recorded, 0, (int)cases->len * SAVING_COUNT);
    Suite *suite = suite_create("fixes");
    suite_add_tcase(suite, tests);
    return suite;
}
