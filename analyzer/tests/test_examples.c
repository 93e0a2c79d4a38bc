/* Holds each rule's record to its word: the examples are linted, compiled and run, and the pages are current.
 */
#include "rules/rule.h"
#include "support/faults.h"
#include "support/suite.h"

#define DEMOS PROJECT_ROOT "/testdata/demos"

static const char run_fault[] = "// fails with: ";
static const char compile_fault[] = "// rejected for: ";

static const char *const example_names[] = {
    [LANGUAGE_C] = "example.c", [LANGUAGE_CXX] = "example.cpp", [LANGUAGE_SAFEC] = "example.sc"};

/* With every rule on, so that no example teaches another's fault. */
static Outcome lint(const struct rule *rule, const char *text)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    for (const struct rule *const *each = all_rules; *each; each++)
        g_string_append_printf(ids, "%s,", (*each)->id);
    const char *name = example_names[rule->example.language];
    scratch_write(name, text);
    return RUN_COROLINT("--strict", "--format", "json", "--enable", ids->str, name);
}

START_TEST(bad_example_breaks_its_rule_alone)
{
    const struct rule *rule = all_rules[_i];
    g_auto(Outcome) run = lint(rule, rule->example.bad);
    ck_assert_msg(run.status == 1, "%s: exit %d\n%.3000s", rule->id, run.status, run.out);
    json_auto_t *report = parse_json(run.out);
    const json_t *findings = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        ck_assert_str_eq(json_string_value(json_object_get(finding, "rule")), rule->id);
        ck_assert_msg(json_string_length(json_object_get(finding, "help")) > 0, "%s gives no help", rule->id);
    }
}
END_TEST

START_TEST(good_example_is_clean)
{
    const struct rule *rule = all_rules[_i];
    g_auto(Outcome) run = lint(rule, rule->example.good);
    ck_assert_msg(run.status == 0, "%s: exit %d\n%.3000s", rule->id, run.status, run.out);
}
END_TEST

static Outcome compile(const char *driver, const char *example)
{
    scratch_write("example.c", example);
    return RUN(C_COMPILER, "-std=gnu17", "-O0", "-pthread", "-I.", "-I", REFERENCE_HEADERS, "-o", "demo",
               driver);
}

static Outcome compile_and_run(const char *driver, const char *example)
{
    g_auto(Outcome) compilation = compile(driver, example);
    ck_assert_msg(compilation.status == 0, "%s does not compile:\n%.3000s", driver, compilation.err);
    return RUN("./demo");
}

static void demonstrate(const struct rule *rule)
{
    g_autofree char *driver = g_strdup_printf(DEMOS "/%s.c", rule->id);
    g_autofree char *heading = scratch_read(driver);
    heading[strcspn(heading, "\r\n")] = '\0';
    bool compiles = g_str_has_prefix(heading, run_fault);
    ck_assert_msg(compiles || g_str_has_prefix(heading, compile_fault), "%s names no fault", driver);
    const char *fault = heading + strlen(compiles ? run_fault : compile_fault);

    g_auto(Outcome) bad = (compiles ? compile_and_run : compile)(driver, rule->example.bad);
    ck_assert_msg(bad.status != 0 && strstr(bad.err, fault),
                  "%s: the bad example gave %d and no '%s':\n%.3000s", rule->id, bad.status, fault, bad.err);
    g_auto(Outcome) good = compile_and_run(driver, rule->example.good);
    ck_assert_msg(good.status == 0, "%s: the good example gave %d:\n%.3000s", rule->id, good.status,
                  good.err);
}

START_TEST(bad_example_misbehaves_and_good_one_works)
{
    demonstrate(all_rules[_i]);
}
END_TEST

START_TEST(pages_match_the_records)
{
    g_auto(Outcome) writing = RUN_COROLINT("rules", "--write-pages", "pages");
    ck_assert_int_eq(writing.status, 0);
    g_auto(Outcome) difference = RUN("diff", "-ru", (PROJECT_ROOT "/docs/rules"), "pages");
    ck_assert_msg(difference.status == 0, "run `build/corolint rules --write-pages docs/rules`\n%.3000s",
                  difference.out);
}
END_TEST

/* There is no SafeC compiler to hand, and a rule about comments has no fault to run. */
static bool can_be_run(const struct rule *rule)
{
    return rule->example.language == LANGUAGE_C && (rule->check_coroutine || rule->check_function);
}

Suite *test_suite(void)
{
    TCase *tests = tcase_create("examples");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    for (int i = 0; all_rules[i]; i++) {
        tcase_add_loop_test(tests, bad_example_breaks_its_rule_alone, i, i + 1);
        tcase_add_loop_test(tests, good_example_is_clean, i, i + 1);
        if (can_be_run(all_rules[i]))
            tcase_add_loop_test(tests, bad_example_misbehaves_and_good_one_works, i, i + 1);
    }
    tcase_add_test(tests, pages_match_the_records);
    Suite *suite = suite_create("examples");
    suite_add_tcase(suite, tests);
    return suite;
}
