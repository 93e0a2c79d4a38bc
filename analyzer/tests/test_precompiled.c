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

#define C_TASK(after) \
    MACROS "int task(int *at)\n{\n    int count;\n    BEGIN(*at);\n    count = 1;\n    YIELD(*at);\n" after \
           "\n    }\n    return 1;\n}\n"

static const char mock_stdio[] =
    "#pragma once\n#define STREAMS 3\n#define TWICE(x) ((x) * 2)\ntypedef int stream;\n"
    "int show(const int *);\n#ifdef _GNU_SOURCE\nint show_more(const int *);\n#endif\n";

static const struct {
    const char *text, *flag, *coverage;
} c_samples[] = {
    {"#include <stdio.h>\n" C_TASK("show(&count);"), "-DPLAIN", "6 read,"},
    {"#include <stdio.h>\n" C_TASK("#if STREAMS == 3 && LOUD\nshow(&count);\n#endif"), "-DPLAIN", "6 read,"},
    /* What they declare gets no stand-in. */
    {"#include <stdio.h>\n#include <sdk.h>\n" C_TASK(
         "{ uart port = TWICE(STREAMS); stream out = show(&count); }"),
     "-DPLAIN", "6 read with"},
    /* Macros still choose and rename what they declare. */
    {"#define _GNU_SOURCE\n#include <stdio.h>\n" C_TASK("show_more(&count);"), "-DPLAIN", "6 read,"},
    {"#if 1\n#include \"config.h\"\n#endif\n#include <stdio.h>\n" C_TASK("show_more(&count);"), "-DPLAIN",
     "6 read,"},
    {"#include <stdio.h>\n" C_TASK("display(&count);"), "-Dshow=display", "6 read,"},
};

/* The first files are read before the headers are precompiled, and the others after. */
START_TEST(each_copy_of_a_c_file_gets_the_same_finding)
{
    scratch_write("libc/usr/include/stdio.h", mock_stdio);
    scratch_write("project/.git/HEAD", "");
    scratch_write("project/config.h", "#define _GNU_SOURCE\n");
    for (int copy = 0; copy < 6; copy++) {
        g_autofree char *path = g_strdup_printf("project/task%d.c", copy);
        scratch_write(path, c_samples[_i].text);
    }
    g_auto(Outcome) run = RUN_COROLINT("-j1", "project", "--", "--sysroot=libc", c_samples[_i].flag);
    ASSERT_CONTAINS(run.err, c_samples[_i].coverage);
    ASSERT_CONTAINS(run.err, "6 findings");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("precompiled");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, findings_are_those_of_a_plain_parse, 0, G_N_ELEMENTS(samples));
    tcase_add_test(tests, a_header_that_they_include_may_be_the_projects_own);
    tcase_add_loop_test(tests, each_copy_of_a_c_file_gets_the_same_finding, 0, G_N_ELEMENTS(c_samples));
    Suite *suite = suite_create("precompiled");
    suite_add_tcase(suite, tests);
    return suite;
}
