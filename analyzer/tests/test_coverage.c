/* How each coroutine was read, and which remedy gains the most. */
#include "support/editor.h"
#include "support/faults.h"
#include "support/suite.h"

#define USING_SDK(function) \
    "int " function \
    "(int *at)\n{\n    BEGIN(at);\n    sdk_port->pins = SDK_HIGH;\n    YIELD(at);\n    END(at);\n}\n"
#define COUNTS "1 read, 3 read with stand-ins, 2 unread"

static void write_project(void)
{
    scratch_write("a.c", PAUSING("#ifdef FAST\nYIELD(at);\n#endif"));
    scratch_write("b.c", "#include <sdk.h>\n" THREAD_MACROS USING_SDK("one") USING_SDK("two"));
    scratch_write("c.c", "#include <a|b.h>\n" THREAD_MACROS USING_SDK("three"));
    scratch_write("d.c", JUMP_MACROS JUMPING("first", "1") JUMPING("second", "2"));
}

START_TEST(each_coroutine_is_listed_and_remedies_are_ranked)
{
    write_project();
    g_auto(Outcome) run = RUN_COROLINT("coverage");
    ck_assert_int_eq(run.status, 0);
    ASSERT_CONTAINS(run.out, "read       a.c:6: sum [default] [with -DFAST");
    ASSERT_CONTAINS(run.out, "stand-ins  b.c:7: one [default]\n");
    ASSERT_CONTAINS(run.out, "unread     d.c:5: first: ");
    ASSERT_CONTAINS(run.out, "6 coroutines: " COUNTS "\n");

    g_auto(Outcome) cached = RUN_COROLINT("coverage", "--format=json");
    g_autoptr(json_t) coverage = parse_json(cached.out);
    assert_json(json_at(coverage, "stand_ins"), "3");
    ck_assert_uint_eq(
        json_array_size(json_at(json_array_get(json_at(coverage, "coroutines"), 0), "configurations")), 2);
    const json_t *remedies = json_at(coverage, "remedies");
    ck_assert_uint_eq(json_array_size(remedies), 3);
    assert_json(json_at(json_array_get(remedies, 0), "unread"), "2");
    assert_json(json_at(json_array_get(remedies, 1), "stand_ins"), "2");
    ASSERT_CONTAINS(json_string_value(json_at(json_array_get(remedies, 1), "remedy")), "'sdk.h'");
}
END_TEST

START_TEST(a_remedy_gains_what_it_promises)
{
    write_project();
    scratch_write("sdk.h", "extern struct port { int pins; } *sdk_port;\n#define SDK_HIGH 1\n");
    g_auto(Outcome) run = RUN_COROLINT("coverage", "b.c", "--", "-I.");
    ASSERT_CONTAINS(run.out, "2 read, 0 read with stand-ins, 0 unread");
}
END_TEST

START_TEST(the_summary_and_the_job_page_have_the_counts)
{
    write_project();
    scratch_write("page.md", "earlier step\n");
    g_auto(Outcome) run = RUN("env", "GITHUB_STEP_SUMMARY=page.md", COROLINT_PROGRAM, "--format=github");
    ASSERT_CONTAINS(run.err, COUNTS);
    g_autofree char *page = scratch_read("page.md");
    ck_assert(g_str_has_prefix(page, "earlier step\n"));
    ASSERT_CONTAINS(page, COUNTS);
    ASSERT_CONTAINS(page, "a\\|b");
}
END_TEST

START_TEST(a_file_that_cannot_be_opened_is_trouble)
{
    g_auto(Outcome) run = RUN_COROLINT("coverage", "gone.c");
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.out, "0 unread, and 1 unread file\n");
    EXPECT_REFUSAL("text, markdown or json", "coverage", "--format=sarif");
}
END_TEST

START_TEST(incomplete_is_explained)
{
    g_auto(Outcome) run = RUN_COROLINT("explain", "incomplete");
    ck_assert_int_eq(run.status, 0);
    ASSERT_CONTAINS(run.out, "corolint coverage");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("coverage");
    TCase *cases = tcase_create("coverage");
    tcase_add_checked_fixture(cases, scratch_enter, scratch_leave);
    tcase_add_test(cases, each_coroutine_is_listed_and_remedies_are_ranked);
    tcase_add_test(cases, a_remedy_gains_what_it_promises);
    tcase_add_test(cases, the_summary_and_the_job_page_have_the_counts);
    tcase_add_test(cases, a_file_that_cannot_be_opened_is_trouble);
    tcase_add_test(cases, incomplete_is_explained);
    suite_add_tcase(suite, cases);
    return suite;
}
