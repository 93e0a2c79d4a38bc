/* Instances of a coroutine that another file runs. */
#include "support/faults.h"
#include "support/suite.h"

/* The static is on line 7. */
#define COUNTER(head) \
    THREAD_MACROS head " {\nstatic int i;\nBEGIN(at);\nfor (i = 0; i < 3; i++) YIELD(at);\nEND(at);\n}\n"
#define PUBLIC COUNTER("int count(int *at)")
#define DRIVER(body) "int count(int *at);\nint a, b, all[4];\nint main(void) {\n" body "\n}\n"
#define SIDE_BY_SIDE DRIVER("for (;;) { count(&a); count(&b); }")
#define SHARED "count.c:7:shared-static"

static const struct {
    const char *coroutine, *driver, *findings;
} pairs[] = {
    {PUBLIC, SIDE_BY_SIDE, SHARED},
    {PUBLIC, DRIVER("for (;;) for (int i = 0; i < 4; i++) count(&all[i]);"), SHARED},
    {COUNTER("static int step(int *at)") "int count(int *at) { return step(at); }\n", SIDE_BY_SIDE, SHARED},
    {PUBLIC, DRIVER("while (!count(&a)) {}\nwhile (!count(&b)) {}"), ""},
    {PUBLIC, DRIVER("for (;;) count(&a);"), ""},
    {COUNTER("static int count(int *at)"), SIDE_BY_SIDE, ""},
    {PUBLIC, "static int count(int *at) { return *at; }\n" SIDE_BY_SIDE, ""},
};

START_TEST(a_driver_in_another_file_proves_instances)
{
    scratch_write("count.c", pairs[_i].coroutine);
    start_with("main.c", pairs[_i].driver);
    int status = *pairs[_i].findings != '\0';
    EXPECT_FINDINGS(status, pairs[_i].findings, "count.c");
    EXPECT_FINDINGS(status, pairs[_i].findings, "count.c");
    EXPECT_FINDINGS(status, pairs[_i].findings, "--no-cache", ".");
}
END_TEST

START_TEST(a_driver_that_comes_or_changes_is_seen)
{
    start_with("count.c", PUBLIC);
    EXPECT_FINDINGS(0, "", "count.c");
    scratch_write("main.c", SIDE_BY_SIDE);
    g_auto(Outcome) run = RUN_COROLINT("--format", "gcc", "count.c");
    ASSERT_CONTAINS(run.out, "main.c:4:23: note: this runs one instance while another is suspended");
    scratch_write("main.c", DRIVER("for (;;) count(&a);"));
    EXPECT_FINDINGS(0, "", "count.c");
}
END_TEST

START_TEST(a_driver_may_mean_another_definition)
{
    scratch_write("count.c", PUBLIC);
    scratch_write("other/count.c", "int count(int *at) { return *at; }\n");
    start_with("other/main.c", SIDE_BY_SIDE);
    EXPECT_FINDINGS(0, "", ".");
}
END_TEST

START_TEST(a_method_is_run_on_two_objects)
{
    scratch_write("fade.h", "struct Fade { int point; int run(); };\n");
    scratch_write(
        "fade.cpp",
        "#include \"fade.h\"\n\n#define BEGIN(p) switch (point) { case 0:\n"
        "#define YIELD(p) do { point = __LINE__; return 0; case __LINE__:; } while (0)\n"
        "int Fade::run() {\nstatic int i;\nBEGIN();\nfor (i = 0; i < 3; i++) YIELD();\n}\nreturn 1; }\n");
    start_with("main.cpp",
               "#include \"fade.h\"\nFade red, green;\nvoid loop() { red.run(); green.run(); }\n");
    EXPECT_FINDINGS(1, "fade.cpp:6:shared-static", ".");
}
END_TEST

#define TASK(head) \
    "int count(int *at);\n" head "(int *at) {\nstatic int child;\nBEGIN(at);\n" \
    "for (;;) { while (!count(&child)) YIELD(at); }\nEND(at);\n}\n"
#define SCHEDULER(body) \
    "int red(int *at), green(int *at), idle(int *at), a, b;\nint main(void) {\n" body "\n}\n"

static const struct {
    const char *coroutine, *red, *green, *scheduler, *findings;
} tasks[] = {
    {PUBLIC TASK("int own"), THREAD_MACROS TASK("int red"), "", "", SHARED},
    {PUBLIC TASK("int own"), THREAD_MACROS TASK("static int red"), "", "", SHARED},
    {PUBLIC TASK("int own"), "", "", "", ""},
    {PUBLIC, THREAD_MACROS TASK("int red"), THREAD_MACROS TASK("int green"),
     SCHEDULER("for (;;) { red(&a); green(&b); }"), SHARED},
    {PUBLIC, THREAD_MACROS TASK("int red"), THREAD_MACROS TASK("int green"),
     SCHEDULER("for (;;) { red(&a); idle(&b); }"), ""},
    {PUBLIC, THREAD_MACROS TASK("int red"), THREAD_MACROS TASK("int green"),
     SCHEDULER("if (a) { for (;;) red(&a); } else { for (;;) green(&b); }"), ""},
    {PUBLIC, THREAD_MACROS TASK("int red"), THREAD_MACROS TASK("int green"), "", ""},
};

START_TEST(tasks_of_two_files_await_one_child)
{
    scratch_write("count.c", tasks[_i].coroutine);
    scratch_write("red.c", tasks[_i].red);
    scratch_write("green.c", tasks[_i].green);
    start_with("main.c", tasks[_i].scheduler);
    int status = *tasks[_i].findings != '\0';
    EXPECT_FINDINGS(status, tasks[_i].findings, "count.c");
    EXPECT_FINDINGS(status, tasks[_i].findings, "count.c");
    EXPECT_FINDINGS(status, tasks[_i].findings, "--no-cache", ".");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("instances");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, a_driver_in_another_file_proves_instances, 0, G_N_ELEMENTS(pairs));
    tcase_add_test(tests, a_driver_that_comes_or_changes_is_seen);
    tcase_add_test(tests, a_driver_may_mean_another_definition);
    tcase_add_test(tests, a_method_is_run_on_two_objects);
    tcase_add_loop_test(tests, tasks_of_two_files_await_one_child, 0, G_N_ELEMENTS(tasks));
    Suite *suite = suite_create("instances");
    suite_add_tcase(suite, tests);
    return suite;
}
