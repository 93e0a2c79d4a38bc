/* Suppression comments, and the rule that reports those that silence nothing. */
#include "support/faults.h"
#include "support/suite.h"

#define IGNORE "corolint: ignore[local-across-await]"
#define AROUND(above, beside) THREAD_MACROS COMMENTED("sum", "total", above, beside)
#define LOST(line) "a.c:" #line ":local-across-await"
#define UNUSED(line) "a.c:" #line ":unused-suppression"

static const struct {
    const char *text, *findings;
} files[] = {
    {AROUND("", " // " IGNORE " a reason"), ""},
    {AROUND("", " /* " IGNORE " */"), ""},
    {AROUND("", " // a remark // " IGNORE), ""},
    {AROUND("\t//corolint:ignore[ local-across-await ]\r\n", ""), ""},
    {AROUND("// " IGNORE " a reason\n// that goes on\n", ""), ""},
    {AROUND("/*\n * " IGNORE "\n * caf\xE9\n */\n", ""), ""},
    {AROUND("*out = '\"'; // " IGNORE "\n", ""), ""},
    {"\xEF\xBB\xBF// corolint: ignore-file\n" FAULTY_FILE, ""},
    {FAULTY_FILE "// corolint: ignore-file[local-across-await] generated", ""},

    /* A comment reaches no further than it says. */
    {AROUND("// " IGNORE "\n\n", ""), UNUSED(9) " " LOST(11)},
    {AROUND("// " IGNORE "\n++*out;\n", ""), UNUSED(9) " " LOST(11)},
    {AROUND("// corolint: ignore[duplicate-point]\n", ""), UNUSED(9) " " LOST(10)},
    {THREAD_MACROS "int f(int *at, int *out) { BEGIN(at);\nint a = *out; // " IGNORE "\nint b = *out;\n"
                   "YIELD(at); *out = a + b; END(at); }\n",
     LOST(8)},
    {"// corolint: ignore-file[duplicate-point]\n" FAULTY_FILE, UNUSED(1) " " LOST(10)},

    /* These are no comments, or only speak of one. */
    {AROUND("*out = *\"\\\" // " IGNORE "\";\n", ""), LOST(10)},
    {AROUND("/* Do not write " IGNORE " here. */\n", ""), LOST(10)},
    {AROUND("// corolint: ignored this for years\n", ""), LOST(10)},

    /* Mistakes are reported, and silence nothing. */
    {AROUND("// corolint: ignore[local-accross-await]\n", ""), UNUSED(9) " " LOST(10)},
    {AROUND("// corolint: ignore\n", ""), UNUSED(9) " " LOST(10)},
    {AROUND("// corolint: ignore[local-across-await\n", ""), UNUSED(9) " " LOST(10)},
    {AROUND("// corolint: ignore-file[]\n", ""), UNUSED(9) " " LOST(10)},
    {AROUND("// corolint: ignore-file blocking-call\n", ""), UNUSED(9) " " LOST(10)},
    {AROUND("// corolint: ignore-file=blocking-call\n", ""), UNUSED(9) " " LOST(10)},
    {AROUND("// corolint: disable[local-across-await]\n", ""), UNUSED(9) " " LOST(10)},

    /* Stale comments. */
    {AROUND("// corolint: ignore[duplicate-point, local-across-await]\n", ""), UNUSED(9)},
    {"// corolint: ignore-file\n" SOUND_FILE, UNUSED(1)},
    {"// corolint: ignore[local-across-await, unused-suppression]\nint n;\n", ""},
    {"#ifndef GUARD\n#define GUARD\n// " IGNORE "\nint n;\n#endif\n", UNUSED(3)},
    {THREAD_MACROS "#ifdef OTHER\n" COMMENTED("sum", "total", "", " // " IGNORE) "#endif\n", ""},
    {THREAD_MACROS "#ifdef OTHER\n#else\n// " IGNORE "\n" KEEPING("sum", "total") "#endif\n", UNUSED(8)},
    {"// corolint: ignore-file\n" THREAD_MACROS "#ifdef OTHER\n" LOSING("sum", "total") "#endif\n", ""},
};

START_TEST(comments_silence_what_they_name)
{
    scratch_write("a.c", files[_i].text);
    EXPECT_FINDINGS(*files[_i].findings != '\0', files[_i].findings, "a.c");
}
END_TEST

START_TEST(cxx_literals_hide_no_comment_and_make_none)
{
    scratch_write("a.cpp", "const char *s = R\"x(\n// " IGNORE "\n)\")x\";\nint n = 1'000; // " IGNORE "\n");
    EXPECT_FINDINGS(1, "a.cpp:4:unused-suppression", "a.cpp");
}
END_TEST

START_TEST(a_comment_is_not_judged_if_its_rule_did_not_run)
{
    scratch_write("a.c", AROUND("", " // " IGNORE));
    EXPECT_FINDINGS(0, "", "--disable", "local-across-await");
    scratch_write("a.c", "#include \"missing.h\"\n" COMMENTED("sum", "total", "", " // " IGNORE));
    EXPECT_FINDINGS(2, "", "--strict");
}
END_TEST

START_TEST(a_header_comment_counts_as_used_if_any_includer_needs_it)
{
    scratch_write("lib.h", THREAD_MACROS "#ifndef PAUSE\n#define PAUSE(at)\n#endif\n"
                                         "static int f(int *at, int *out) { BEGIN(at); YIELD(at);\n"
                                         "int a = *out; // " IGNORE "\nPAUSE(at);\n*out = a; END(at); }\n");
    scratch_write("a.c", "#define PAUSE(at) YIELD(at)\n#include \"lib.h\"\n");
    scratch_write("b.c", "#include \"lib.h\"\n");
    EXPECT_FINDINGS(0, "", ".");
    EXPECT_FINDINGS(0, "", "b.c");
}
END_TEST

START_TEST(a_silenced_compiler_error_is_incomplete)
{
    scratch_write("a.c", DUPLICATE_FILE(""));
    EXPECT_FINDINGS(1, "a.c:9:duplicate-point", ".");
    EXPECT_FINDINGS(2, "", "--disable", "duplicate-point");
    EXPECT_FINDINGS(0, "", "--write-baseline", "known.json");
    EXPECT_FINDINGS(0, "", "--baseline", "known.json");
    scratch_write("a.c", DUPLICATE_FILE(" // corolint: ignore[duplicate-point]"));
    EXPECT_FINDINGS(2, "", ".");
}
END_TEST

START_TEST(an_unsafe_fix_removes_stale_comments)
{
    scratch_write("a.c", "  // " IGNORE " why\r\nint a; // " IGNORE "\r\nint/* " IGNORE " */b;\r\n");
    EXPECT_FINDINGS(1, UNUSED(1) " " UNUSED(2) " " UNUSED(3), "--fix");
    g_auto(Outcome) diff = RUN_COROLINT("--diff", "--unsafe-fixes");
    ck_assert_int_eq(diff.status, 1);
    ASSERT_CONTAINS(diff.out, "+int a;\r\n");
    EXPECT_FINDINGS(1, UNUSED(1) " " UNUSED(2) " " UNUSED(3), ".");
    EXPECT_FINDINGS(0, "", "--fix", "--unsafe-fixes");
    g_autofree char *after = scratch_read("a.c");
    ck_assert_str_eq(after, "int a;\r\nint b;\r\n");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("suppression");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, comments_silence_what_they_name, 0, G_N_ELEMENTS(files));
    tcase_add_test(tests, cxx_literals_hide_no_comment_and_make_none);
    tcase_add_test(tests, a_comment_is_not_judged_if_its_rule_did_not_run);
    tcase_add_test(tests, a_header_comment_counts_as_used_if_any_includer_needs_it);
    tcase_add_test(tests, a_silenced_compiler_error_is_incomplete);
    tcase_add_test(tests, an_unsafe_fix_removes_stale_comments);
    Suite *suite = suite_create("suppression");
    suite_add_tcase(suite, tests);
    return suite;
}
