/* Coroutines under an #if that is off. */
#include "support/faults.h"
#include "support/suite.h"

#define SWITCHED(condition, code) "#if " condition "\n" code "#endif\n"
#define CALLING(begin, pause) "void run(void)\n{\n    " begin ";\n    " pause ";\n}\n"

static char *skipped_in(const char *path)
{
    g_auto(Outcome) outcome = RUN_COROLINT("--format", "json", path);
    json_auto_t *report = parse_json(outcome.out);
    const json_t *entries = json_object_get(report, "skipped");
    ck_assert(json_is_array(entries));
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        g_string_append_printf(text, "%s:%d ", json_string_value(json_object_get(entry, "file")),
                               (int)json_integer_value(json_object_get(entry, "line")));
    }
    return g_strchomp(g_string_free(text, FALSE));
}

static const struct {
    const char *path, *text, *skipped;
} files[] = {
    {"a.c", THREAD_MACROS SWITCHED("RADIO", LOSING("sum", "total")), "a.c:9"},
    {"a.c", THREAD_MACROS SWITCHED("!RADIO", KEEPING("sum", "total")), ""},
    {"a.c", THREAD_MACROS SWITCHED("0", SWITCHED("RADIO", LOSING("sum", "total"))), ""},
    {"a.c", THREAD_MACROS SWITCHED("1", KEEPING("a", "n") "#else\n" KEEPING("a", "n")) KEEPING("b", "n"),
     "a.c:18"},
    {"a.c", SWITCHED("RADIO", CALLING("PT_BEGIN(pt)", "PT_END(pt)")), "a.c:4"},
    {"a.c", SWITCHED("RADIO", CALLING("os_ThreadBegin()", "os_ThreadDelay(3)")), "a.c:4"},
    {"a.c", SWITCHED("RADIO", CALLING("LOCK_BEGIN()", "timer_wait(3)")), ""},
    {"a.c", SWITCHED("RADIO", "#define TASK_BEGIN() \\\r\n    PT_BEGIN(pt)\n/* PT_BEGIN(pt); */\n"), ""},
    {"a.c", "\xEF\xBB\xBF#ifdef RADIO\r\nvoid run(void)\r\n{\r\n\tPROCESS_BEGIN();\r\n}\r\n#endif", "a.c:4"},
    {"a.sc", SWITCHED("RADIO", CALLING("ASYNC_BEGIN(self.state, 1)", "ASYNC_YIELD(1)")), "a.sc:4"},
};

START_TEST(what_is_off_is_listed)
{
    scratch_write(files[_i].path, files[_i].text);
    g_autofree char *cold = skipped_in(files[_i].path);
    ck_assert_str_eq(cold, files[_i].skipped);
    g_autofree char *cached = skipped_in(files[_i].path);
    ck_assert_str_eq(cached, cold);
}
END_TEST

START_TEST(the_summary_counts_it_and_the_run_passes)
{
    scratch_write("a.c", THREAD_MACROS SWITCHED("RADIO", LOSING("sum", "total")));
    g_auto(Outcome) quiet = RUN_COROLINT("--strict", "a.c");
    ck_assert_int_eq(quiet.status, 0);
    ASSERT_CONTAINS(quiet.err, "no findings; skipped 1 coroutine under an #if that is off");
    g_auto(Outcome) verbose = RUN_COROLINT("--verbose", "a.c");
    ASSERT_CONTAINS(verbose.err, "note[skipped]: a.c:9: ");
    EXPECT_FINDINGS(1, "a.c:10:local-across-await", "a.c", "--", "-DRADIO");
}
END_TEST

START_TEST(what_an_includer_turns_on_is_not_skipped)
{
    scratch_write("jobs.h", THREAD_MACROS SWITCHED("RADIO", KEEPING("send", "n"))
                                SWITCHED("DISK", KEEPING("save", "n")));
    scratch_write("main.c", "#define RADIO 1\n#include \"jobs.h\"\n");
    g_autofree char *skipped = skipped_in(".");
    ck_assert_str_eq(skipped, "jobs.h:19");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("skipped");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, what_is_off_is_listed, 0, G_N_ELEMENTS(files));
    tcase_add_test(tests, the_summary_counts_it_and_the_run_passes);
    tcase_add_test(tests, what_an_includer_turns_on_is_not_skipped);
    Suite *suite = suite_create("skipped");
    suite_add_tcase(suite, tests);
    return suite;
}
