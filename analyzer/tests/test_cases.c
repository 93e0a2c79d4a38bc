/* Checks each annotated file in testdata/cases, whose README.md lists the marks. */
#include "base/each.h"
#include "driver/walk.h"
#include "rules/rule.h"
#include "support/marks.h"
#include "support/scratch.h"
#include "support/suite.h"

#define FOLDER PROJECT_ROOT "/testdata/cases"

/* The cases are checked in copies, out of reach of the build's compilation database. */
#define CLEAN_COPY "cases"
#define CARELESS_COPY "as saved"

static GPtrArray *sources, *cases;

static char *path_in(const char *copy, const char *original)
{
    g_autofree char *folder = real_path(FOLDER);
    return g_strconcat(copy, original + strlen(folder), NULL);
}

static void copy_cases(const char *copy)
{
    g_auto(Outcome) copying = RUN("cp", "-R", (FOLDER), copy);
    ck_assert_int_eq(copying.status, 0);
}

static void set_up(void)
{
    scratch_enter();
    copy_cases(CLEAN_COPY);
}

static int status_for(const json_t *report, const char *text)
{
    if (g_regex_match_simple("// expect-incomplete(?! \\(harmless)", text, 0, 0))
        return 2;
    return json_array_size(json_object_get(report, "findings")) > 0;
}

START_TEST(case_gives_what_is_marked)
{
    g_autofree char *path = path_in(CLEAN_COPY, cases->pdata[_i]);
    g_autofree char *text = scratch_read(path);
    g_autofree char *rules = named_rules(text);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, path);
    int status = 0;
    json_auto_t *report = check_files(paths, rules, &status);
    g_autofree char *wrong = disagreements(report, path, text);
    ck_assert_msg(!*wrong, "\n%.3500s", wrong);
    ck_assert_msg(status == status_for(report, text), "%s: exit %d", path, status);
}
END_TEST

/* A BOM, Latin-1 in a comment, tabs, CRLF and no final newline. Lines keep their numbers. */
static void save_carelessly(const char *path)
{
    g_autofree char *text = scratch_read(path);
    g_autoptr(GString) saved = g_string_new(g_strchomp(text));
    g_string_prepend(saved, "\xEF\xBB\xBF/* d\xE9j\xE0 vu */ ");
    g_string_replace(saved, "    ", "\t", 0);
    g_string_replace(saved, "\n", "\r\n", 0);
    scratch_write(path, saved->str);
}

static char *optional_rules(void)
{
    GString *ids = g_string_new(NULL);
    for (const struct rule *const *rule = all_rules; *rule; rule++) {
        if ((*rule)->off_by_default)
            g_string_append_printf(ids, "%s,", (*rule)->id);
    }
    return g_string_free(ids, FALSE);
}

START_TEST(cases_give_the_same_together_and_however_saved)
{
    copy_cases(CARELESS_COPY);
    FOR_EACH(const char *, path, sources) {
        g_autofree char *copy = path_in(CARELESS_COPY, path);
        save_carelessly(copy);
    }
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH(const char *, path, cases)
        g_ptr_array_add(copies, path_in(CARELESS_COPY, path));
    ck_assert_uint_gt(copies->len, 0);

    g_autofree char *rules = optional_rules();
    int status = 0;
    json_auto_t *report = check_files(copies, rules, &status);
    g_autoptr(GString) all_wrong = g_string_new(NULL);
    for (guint i = 0; i < cases->len; i++) {
        g_autofree char *text = scratch_read(cases->pdata[i]);
        g_autofree char *wrong = disagreements(report, copies->pdata[i], text);
        g_string_append(all_wrong, wrong);
    }
    ck_assert_msg(all_wrong->len == 0, "\n%.3500s", all_wrong->str);
}
END_TEST

static bool is_wanted_case(const char *path)
{
    const char *part = g_getenv("COROLINT_CASES");
    return (g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".cpp") ||
            g_str_has_suffix(path, ".sc")) &&
           (!part || strstr(path, part));
}

Suite *test_suite(void)
{
    g_autoptr(Report) unread = report_new();
    sources = find_source_files((const char *const[]){FOLDER, NULL}, NULL, unread);
    cases = g_ptr_array_new();
    FOR_EACH(char *, path, sources) {
        if (is_wanted_case(path))
            g_ptr_array_add(cases, path);
    }
    TCase *tests = tcase_create("cases");
    tcase_add_unchecked_fixture(tests, set_up, scratch_leave);
    tcase_add_loop_test(tests, case_gives_what_is_marked, 0, (int)cases->len);
    tcase_add_test(tests, cases_give_the_same_together_and_however_saved);
    Suite *suite = suite_create("cases");
    suite_add_tcase(suite, tests);
    return suite;
}
