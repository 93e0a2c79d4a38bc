/* Checkouts as people have them, and what is said about the coroutines that cannot be read. */
#include "support/faults.h"
#include "support/suite.h"

#include <string.h>

#define PT_FAULT \
    "int sum(struct pt *pt, int *out)\n{\n    int total = 0;\n    PT_BEGIN(pt);\n    total = *out;\n    PT_YIELD(pt);\n    *out = total;\n    PT_END(pt);\n}\n"
#define UNKNOWN_LIBRARY(name) \
    "int " name "(void)\n{\n    JOB_BEGIN();\n    JOB_SLEEP(1);\n    JOB_END();\n}\n"

static const char *const extensions[] = {"a.C", "a.CPP", "a.H", "a.inl", "a.inc", "a.txx", "a.pde", "a.INO"};

START_TEST(a_folder_gives_files_of_every_extension)
{
    scratch_write(extensions[_i], FAULTY_FILE);
    g_autofree char *finding = g_strconcat(extensions[_i], ":9:local-across-await", NULL);
    EXPECT_FINDINGS(1, finding, ".");
}
END_TEST

static const char *const spellings[] = {"\"..\\Inc\\JOBS.H\"", "\"/inc/jobs.h\"", "<Jobs.h>",
                                        "\"../../inc/jobs.h\""};

START_TEST(an_include_is_followed_however_it_is_spelled)
{
    start_repository();
    scratch_write("inc/jobs.h", THREAD_MACROS);
    g_autofree char *text = g_strdup_printf("#include %s\n" LOSING("sum", "total"), spellings[_i]);
    scratch_write("src/a.c", text);
    EXPECT_FINDINGS(1, "src/a.c:5:local-across-await", "--strict", "src/a.c");
}
END_TEST

START_TEST(a_macro_whose_header_is_not_included_is_found)
{
    scratch_write("kernel/jobs.h", THREAD_MACROS);
    scratch_write("a.c", "#include \"generated.h\"\n" LOSING("sum", "total"));
    scratch_write("b.c", "#include <absent/all.h>\n" PT_FAULT);
    scratch_write("c.c", "#include <pt.h>\n" PT_FAULT);
    EXPECT_FINDINGS(1, "a.c:5:local-across-await b.c:4:local-across-await c.c:4:local-across-await", ".");
}
END_TEST

START_TEST(a_sketch_has_its_tabs_joined_and_its_functions_declared)
{
    scratch_write("lamp/lamp.ino",
                  THREAD_MACROS "int state;\nvoid setup() {}\nvoid loop() { fade(&state); }\n");
    /* Only the body of read_level() shows that it reads. */
    scratch_write(
        "lamp/fade.ino",
        "int fade(int *at)\n{\n    int level = 0;\n    BEGIN(at);\n    level = state;\n    YIELD(at);\n"
        "    read_level(&level);\n    END(at);\n}\nvoid read_level(int *level) { state = *level; }\n");
    EXPECT_FINDINGS(1, "lamp/fade.ino:3:local-across-await", "lamp");
    EXPECT_FINDINGS(1, "lamp/fade.ino:3:local-across-await", "lamp/fade.ino");
}
END_TEST

START_TEST(sketches_that_share_a_folder_stay_apart)
{
    scratch_write("one.ino", SOUND_FILE "void setup() {}\n");
    scratch_write("two.ino", FAULTY_FILE "void setup() {}\n");
    EXPECT_FINDINGS(1, "two.ino:9:local-across-await", ".");
    EXPECT_FINDINGS(0, "", "one.ino");
}
END_TEST

START_TEST(a_far_headers_fault_is_found_with_and_without_its_own_check)
{
    scratch_write("task.h", FAULTY_FILE);
    scratch_write("all.h", "#include \"task.h\"\n");
    scratch_write("a.c", "#include \"all.h\"\n");
    EXPECT_FINDINGS(1, "task.h:9:local-across-await", ".");
    EXPECT_FINDINGS(1, "task.h:9:local-across-await", "a.c");
    g_auto(Outcome) run = RUN_COROLINT("--verbose");
    ASSERT_CONTAINS(run.err, "not parsed");
}
END_TEST

START_TEST(a_word_in_a_name_is_no_evidence)
{
    scratch_write(
        "a.c",
        "#include <sdk.h>\nvoid f(void)\n{\n    LOCK_BEGIN();\n    wait_until(READY);\n    yield();\n    oops oops oops;\n    LOCK_END();\n}\n");
    g_auto(Outcome) run = RUN_COROLINT("a.c");
    ck_assert_int_eq(run.status, 0);
}
END_TEST

START_TEST(an_absent_header_that_costs_nothing_is_not_listed)
{
    scratch_write("a.c",
                  "#include <sdk.h>\nint f(struct pt *pt) { PT_BEGIN(pt); PT_YIELD(pt); PT_END(pt); }\n");
    g_auto(Outcome) run = RUN_COROLINT("a.c");
    ck_assert_int_eq(run.status, 0);
    ck_assert_ptr_null(strstr(run.err, "sdk.h"));
    g_auto(Outcome) verbose = RUN_COROLINT("--verbose", "a.c");
    ASSERT_CONTAINS(verbose.err, "warning[incomplete]: a.c:1: the header 'sdk.h' was not found");
}
END_TEST

START_TEST(one_stand_in_header_may_need_another)
{
    scratch_write(
        "a.c", "int run(struct pt *pt, struct pt_sem *s)\n{\n    int n;\n    PT_BEGIN(pt);\n    n = next();\n"
               "    PT_SEM_WAIT(pt, s);\n    show(n);\n    PT_END(pt);\n}\n");
    g_auto(Outcome) run = RUN_COROLINT("--format", "gcc", "a.c");
    ASSERT_CONTAINS(run.out, "a.c:3:9: error: 'n' loses its value");
}
END_TEST

START_TEST(unread_coroutines_are_grouped_by_cause)
{
    scratch_write("board.h", "#include <vendor/jobs.h>\n");
    for (int i = 0; i < 30; i++) {
        g_autofree char *path = g_strdup_printf("%02d.c", i);
        scratch_write(path, "#include \"board.h\"\n" UNKNOWN_LIBRARY("blink"));
    }
    g_auto(Outcome) run = RUN_COROLINT(".");
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(
        run.err,
        "error[incomplete]: 00.c:2: 'blink' was not read: the macro 'JOB_BEGIN' is not defined, and the header 'vendor/jobs.h', which board.h includes, was not found");
    ASSERT_CONTAINS(run.err, "likewise 'blink' in 01.c:2, 'blink' in 02.c:2, 'blink' in 03.c:2 and 26 more");
    g_auto(GStrv) lines = g_strsplit(run.err, "\n", -1);
    ck_assert_uint_lt(g_strv_length(lines), 8);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("checkouts");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, a_folder_gives_files_of_every_extension, 0, G_N_ELEMENTS(extensions));
    tcase_add_loop_test(tests, an_include_is_followed_however_it_is_spelled, 0, G_N_ELEMENTS(spellings));
    tcase_add_test(tests, a_macro_whose_header_is_not_included_is_found);
    tcase_add_test(tests, a_sketch_has_its_tabs_joined_and_its_functions_declared);
    tcase_add_test(tests, sketches_that_share_a_folder_stay_apart);
    tcase_add_test(tests, a_far_headers_fault_is_found_with_and_without_its_own_check);
    tcase_add_test(tests, a_word_in_a_name_is_no_evidence);
    tcase_add_test(tests, an_absent_header_that_costs_nothing_is_not_listed);
    tcase_add_test(tests, one_stand_in_header_may_need_another);
    tcase_add_test(tests, unread_coroutines_are_grouped_by_cause);
    Suite *suite = suite_create("checkouts");
    suite_add_tcase(suite, tests);
    return suite;
}
