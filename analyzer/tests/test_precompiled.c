/* Precompiled standard headers save time, and must change no result. */
#include "support/scratch.h"
#include "support/suite.h"

#include <string.h>

#define MACROS \
    "#define BEGIN(at) switch (at) { case 0:\n" \
    "#define YIELD(at) at = __LINE__; return 0; case __LINE__:\n"

#define TASK(before, after) \
    "int task(int &at)\n{\n    int count;\n    BEGIN(at);\n" before "\n    YIELD(at);\n" after \
    "\n    }\n    return 1;\n}\n"

static const struct sample {
    const char *text, *own_string, *expected;
} samples[] = {
    /* Their declarations say that the call reads. */
    {"#include <string>\n" MACROS TASK("count = 1;", "std::to_string(count);"), NULL, "'count'"},
    /* The file's skipped ranges are told from theirs. */
    {"#include <string>\n" MACROS TASK("count = 1;", "#ifdef LOUD\nstd::to_string(count);\n#endif"), NULL,
     "-DLOUD"},
    /* Stand-ins are made beside them, in two rounds or more. */
    {"#include <string>\n#include <sdk.h>\n" MACROS TASK("count = Uart::read();",
                                                         "std::string text(count, SPACE);"),
     NULL, "'count'"},
    /* The project's own header of that name wins. */
    {"#include <string>\n" TASK("count = 1;", "return count;"), MACROS, "'count'"},
};

START_TEST(findings_are_those_of_a_plain_parse)
{
    const struct sample *sample = &samples[_i];
    scratch_write("a.cpp", sample->text);
    scratch_write(sample->own_string ? "own/string" : "own/other.h",
                  sample->own_string ? sample->own_string : "");
    g_auto(Outcome) run = RUN_COROLINT("a.cpp", "--", "-Iown");
    ck_assert_msg(run.status == 1, "%s%s", run.out, run.err);
    ASSERT_CONTAINS(run.out, sample->expected);
}
END_TEST

START_TEST(a_header_that_they_include_may_be_the_projects_own)
{
    scratch_write("a.cpp",
                  "#include <string>\n" MACROS TASK("count = 1;", "#if OWN_LIBRARY\nreturn count;\n#endif"));
    scratch_write("own/wchar.h", "#include_next <wchar.h>\n#define OWN_LIBRARY 1\n");
    g_auto(Outcome) run = RUN_COROLINT("a.cpp", "--", "-Iown");
    ASSERT_CONTAINS(run.out, "'count'");
    ck_assert_ptr_null(strstr(run.out, "configuration"));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("precompiled");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, findings_are_those_of_a_plain_parse, 0, G_N_ELEMENTS(samples));
    tcase_add_test(tests, a_header_that_they_include_may_be_the_projects_own);
    Suite *suite = suite_create("precompiled");
    suite_add_tcase(suite, tests);
    return suite;
}
