/* Reading each branch of a coroutine in a configuration that a build could have. */
#include "base/limits.h"
#include "support/faults.h"
#include "support/suite.h"

#include <string.h>

#define UNDER(condition, code) "#if " condition "\n" code "#endif\n"
#define FAULT LOSING("sum", "total")
/* It loses its local only if both tests hold. */
#define YIELD_THEN_READ(first, second) \
    "int sum(int *at, int *out)\n{\n    BEGIN(at);\n    int total = *out;\n" UNDER( \
        first, "    YIELD(at);\n") UNDER(second, "    *out = total;\n") "    END(at);\n}\n"

/* The first note of each finding in a.c that is not of the first configuration, then what was skipped. */
static char *describe_run(int status, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, COROLINT_PROGRAM, "--format", "json", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(Outcome) run = run_program((const char *const *)command);
    ck_assert_msg(run.status == status, "exit %d:\n%.3000s", run.status, run.err);
    json_auto_t *report = parse_json(run.out);
    GString *text = g_string_new(NULL);
    const json_t *findings = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        static const char lead[] = "found in the configuration ";
        const json_t *note = json_array_get(json_object_get(json_array_get(findings, i), "notes"), 0);
        const char *message = json_string_value(json_object_get(note, "message"));
        g_string_append_printf(text, "[%s]",
                               g_str_has_prefix(message, lead) ? message + strlen(lead) : "first");
    }
    const json_t *skipped = json_object_get(report, "skipped");
    for (size_t i = 0; i < json_array_size(skipped); i++)
        g_string_append_printf(text, "[skipped %d]",
                               (int)json_integer_value(json_object_get(json_array_get(skipped, i), "line")));
    return g_string_free(text, FALSE);
}

#define EXPECT_RUN(status, wanted, ...) \
    do { \
        g_autofree char *described = describe_run(status, (const char *const[]){__VA_ARGS__, NULL}); \
        ck_assert_str_eq(described, wanted); \
    } while (0)

static const struct {
    const char *header, *code, *findings;
} programs[] = {
    {"", UNDER("RADIO", FAULT), "[with -DRADIO=1]"},
    {"", UNDER("!RADIO", FAULT), "[first]"},
    {"", UNDER("defined(A) && (B > 3 || C)", FAULT), "[with -DA=1 -DB=4]"},
    {"", UNDER("!defined(A) && (defined(A) || B)", FAULT), "[with -DB=1]"},
    {"#define FAST 2\n", "#if MODE == 0\n#elif MODE == FAST\n" FAULT "#endif\n", "[with -DMODE=2]"},
    {"#ifndef LEVEL\n#define LEVEL 1\n#endif\n", UNDER("LEVEL >= 5", FAULT), "[with -DLEVEL=5]"},
    {"#ifdef CONF_ACK\n#define ACK CONF_ACK\n#else\n#define ACK 0\n#endif\n", UNDER("ACK", FAULT),
     "[with -DCONF_ACK=1]"},
    {"#define DEBUG 0\n", UNDER("DEBUG", FAULT), "[with -DDEBUG=1]"},
    {"",
     "#define DEBUG 0\n" UNDER(
         "DEBUG",
         "int sum(int *at)\n{\n    int __far total;\n    BEGIN(at);\n    total = *at;\n    YIELD(at);\n    *at = total;\n    END(at);\n}\n"),
     "[with -DDEBUG=1]"},
    {"", "#define QUIET\n#ifndef QUIET\n" FAULT "#endif\n", "[with -UQUIET]"},
    {"#if TLS && !TCP\n#error TLS needs TCP\n#endif\n", UNDER("TLS", FAULT), "[with -DTLS=1 -DTCP=1]"},
    {"", UNDER("__has_include(<absent.h>)", FAULT), "[with the branch of line 7 on]"},
    {"", UNDER("IS_ENABLED(CONFIG_RADIO)", FAULT), "[with the branch of line 7 on]"},
    {"", "#ifndef __GNUC__\n" FAULT "#endif\n", "[with the branch of line 7 on]"},
    {"", YIELD_THEN_READ("SLOW", "SLOW"), "[with -DSLOW=1]"},
    /* No configuration has these faults. */
    {"", UNDER("0", UNDER("RADIO", FAULT)), ""},
    {"", "#if 1\n#else\n" FAULT "#endif\n", ""},
    {"", UNDER("defined(A)", UNDER("!defined(A)", FAULT)), ""},
    {"", UNDER("defined(__cplusplus)", FAULT), ""},
    {"", YIELD_THEN_READ("SLOW", "!SLOW"), ""},
    {"", YIELD_THEN_READ("BUS == 1", "BUS == 2"), ""},
    {"", YIELD_THEN_READ("HAS(bus)", "!HAS(bus)"), ""},
    {"#ifdef SLOW\n#define WAITS 1\n#else\n#define WAITS 0\n#endif\n",
     YIELD_THEN_READ("WAITS", "!defined(SLOW)"), ""},
    {"", YIELD_THEN_READ("defined(BOARD_A)", "defined(BOARD_B)"), ""},
    {"", UNDER("defined(BOARD_A)", KEEPING("sum", "n")) UNDER("defined(BOARD_B)", KEEPING("sum", "n")), ""},
};

START_TEST(each_branch_is_read_and_names_its_configuration)
{
    g_autofree char *text = g_strconcat("#include \"options.h\"\n" THREAD_MACROS, programs[_i].code, NULL);
    scratch_write("options.h", programs[_i].header);
    scratch_write("a.c", text);
    EXPECT_RUN(*programs[_i].findings != '\0', programs[_i].findings, "a.c");
}
END_TEST

START_TEST(a_finding_of_every_configuration_is_reported_once)
{
    scratch_write("a.c",
                  PAUSING("    YIELD(at);\n" UNDER("A", "    ++*out;\n") UNDER("B", "    YIELD(at);\n")));
    EXPECT_RUN(1, "[first]", "a.c");
}
END_TEST

#define AFTER_YIELD(code) \
    THREAD_MACROS \
    "int sum(int *at, int *out)\n{\n    BEGIN(at);\n    int total = *out;\n    YIELD(at);\n" code \
    "    *out = total;\n    END(at);\n}\n"
#define SET "    total = 1;\n"
#define OTHER "    ++*out;\n"

static const struct {
    const char *code, *findings;
} choices[] = {
    {AFTER_YIELD("#if A\n" SET "#elif B\n" SET "#endif\n"), ""},
    {AFTER_YIELD("#if A\n" SET "#elif B\n" SET "#else\n#error no board\n#endif\n"), ""},
    {AFTER_YIELD(UNDER("BOARD == 1", SET) UNDER("BOARD == 2", SET)), ""},
    {AFTER_YIELD(UNDER("LOUD", OTHER) OTHER "#if A\n" SET "#elif B\n" SET "#endif\n"), ""},
    /* One board does lose it. */
    {AFTER_YIELD("#if A\n" SET "#elif B\n" OTHER "#endif\n"), "[first]"},
    {AFTER_YIELD(UNDER("A", SET) UNDER("LOUD", OTHER)), "[first]"},
    /* A single branch is an option, and a build may well leave it off. */
    {AFTER_YIELD(UNDER("A", SET)), "[first]"},
    {AFTER_YIELD(UNDER("SAFE", SET) OTHER "#if A\n" OTHER "#elif B\n" OTHER "#endif\n"), "[first]"},
    {AFTER_YIELD(UNDER("RADIO", "#if A\n" SET "#elif B\n" SET "#endif\n")), "[first]"},
};

START_TEST(a_fault_that_every_alternative_cures_is_no_finding)
{
    scratch_write("a.c", choices[_i].code);
    EXPECT_RUN(*choices[_i].findings ? 1 : 0, choices[_i].findings, "a.c");
}
END_TEST

START_TEST(a_real_build_may_take_no_alternative)
{
    scratch_write("a.c", choices[0].code);
    EXPECT_RUN(1, "[first]", "a.c", "--", "-UA", "-UB");
    scratch_write("compile_flags.txt", "-DC\n");
    EXPECT_RUN(1, "[first]", "a.c");
}
END_TEST

START_TEST(what_the_user_turns_off_is_skipped)
{
    scratch_write("a.c", "#define SENDS (RADIO)\n" THREAD_MACROS UNDER("SENDS", FAULT));
    EXPECT_RUN(0, "[skipped 10]", "a.c", "--", "-DRADIO=0");
    scratch_write(".corolint.yaml", "flags: [-URADIO]\n");
    EXPECT_RUN(0, "[skipped 10]", "a.c");
    g_auto(Outcome) verbose = RUN_COROLINT("--verbose", "a.c");
    ASSERT_CONTAINS(verbose.err, "note[skipped]: a.c:10: ");
    ASSERT_CONTAINS(verbose.err, "skipped 1 coroutine");
}
END_TEST

START_TEST(each_entry_of_each_database_is_read)
{
    scratch_write("a.c", PAUSING("    STEP;"));
    scratch_write("one/compile_commands.json",
                  "[{\"directory\": \"..\", \"file\": \"a.c\", \"arguments\": [\"cc\", \"-DSTEP=\"]}]");
    scratch_write(
        "two/compile_commands.json",
        "[{\"directory\": \"..\", \"file\": \"a.c\", \"arguments\": [\"cc\", \"-DSTEP=YIELD(at)\"]}]");
    EXPECT_RUN(0, "", "-p", "one", "a.c");
    EXPECT_RUN(1, "[of two]", "-p", "one", "-p", "two", "a.c");
    EXPECT_RUN(1, "[of two]", "a.c");
}
END_TEST

static const struct {
    const char *path, *text, *findings;
} build_files[] = {
    {"Makefile", "CFLAGS += -Wall \\\r\n -DBOARD=7 # -DBOARD=1\r\n", "[first]"},
    {"Makefile", "ifeq ($(X),y)\nCFLAGS += -DBOARD=7 -DEXTRA\nendif\n", "[with -DBOARD=7 -DEXTRA=1]"},
    {"Makefile", "debug: CFLAGS += -D BOARD=7\n", "[with -DBOARD=7]"},
    {"Makefile", "app: a.c\n\tavr-gcc -DBOARD=7 a.c\n", "[first]"},
    {"Makefile", "plain: a.c\n\t$(CC) a.c\nbig: a.c\n\t$(CC) -DBOARD=7 a.c\n", "[with -DBOARD=7]"},
    {"CMakeLists.txt", "target_compile_definitions(app PRIVATE\n  BOARD=7)\n", "[first]"},
    {"platformio.ini", "[env:a]\nbuild_flags = -DSMALL\n[env:b]\nbuild_flags =\n  -DBOARD=7\n",
     "[with -USMALL -DBOARD=7]"},
};

START_TEST(the_projects_own_flags_come_first)
{
    start_repository();
    scratch_write("src/a.c", THREAD_MACROS UNDER("BOARD > 2", FAULT));
    scratch_write(build_files[_i].path, build_files[_i].text);
    EXPECT_RUN(1, build_files[_i].findings, "src/a.c");
}
END_TEST

START_TEST(a_boards_own_header_comes_before_made_up_values)
{
    scratch_write("a.c", "#include \"board.h\"\n" THREAD_MACROS UNDER("HAS_RADIO", FAULT));
    scratch_write("boards/desk/board.h", "#define HAS_RADIO 0\n");
    scratch_write("boards/field/board.h", "#define HAS_RADIO 1\n");
    EXPECT_RUN(1, "[with boards/field/board.h]", "a.c");
}
END_TEST

START_TEST(a_header_is_read_in_both_languages_and_with_its_implementation)
{
    scratch_write("a.h", THREAD_MACROS UNDER("defined(__cplusplus)", FAULT)
                             UNDER("defined(A_IMPLEMENTATION)", LOSING("b", "n")));
    EXPECT_RUN(1, "[with -x c++][with -DA_IMPLEMENTATION=1]", "a.h");
}
END_TEST

START_TEST(safec_has_configurations_too)
{
    scratch_write(
        "a.sc",
        "struct Job { int st; };\nstruct Poll<int> Job::poll(&Context cx) {\n    ASYNC_BEGIN(self.st, 1);\n"
        "#ifdef TRACE\n    int n = 1;\n#endif\n    ASYNC_YIELD(1);\n    ASYNC_RETURN(0);\n    ASYNC_END;\n}\n");
    EXPECT_RUN(1, "[with -DTRACE=1]", "a.sc");
    EXPECT_RUN(0, "", "a.sc", "--", "-UTRACE");
}
END_TEST

START_TEST(a_syntax_error_in_any_branch_leaves_the_coroutine_unread)
{
    scratch_write("a.c", PAUSING(UNDER("RARE", "    if (*out {\n")));
    g_auto(Outcome) run = RUN_COROLINT("a.c");
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "'sum'");
}
END_TEST

START_TEST(what_lies_past_the_limit_is_unread)
{
    g_autoptr(GString) text = g_string_new(THREAD_MACROS "int sum(int *at, int *out)\n{\n    BEGIN(at);\n");
    for (int mode = 0; mode <= LIMIT_CONFIGURATIONS; mode++)
        g_string_append_printf(text, UNDER("MODE == %d", "    ++*out;\n"), mode);
    scratch_write("a.c", g_string_append(text, "    END(at);\n}\n")->str);
    g_auto(Outcome) run = RUN_COROLINT("a.c");
    ck_assert_int_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "'sum' was not read: the file needs more than the limit of 256 configurations");
}
END_TEST

START_TEST(a_fix_is_made_in_the_users_own_text)
{
    scratch_write("a.c", "#define TRACE 0\n" THREAD_MACROS UNDER("TRACE", FAULT));
    g_auto(Outcome) run = RUN_COROLINT("--fix", "--unsafe-fixes", "a.c");
    g_autofree char *fixed = scratch_read("a.c");
    ck_assert_msg(run.status == 0 && g_str_has_prefix(fixed, "#define TRACE 0\n") &&
                      strstr(fixed, "static int total"),
                  "%s", fixed);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("configurations");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, each_branch_is_read_and_names_its_configuration, 0, G_N_ELEMENTS(programs));
    tcase_add_loop_test(tests, a_fault_that_every_alternative_cures_is_no_finding, 0, G_N_ELEMENTS(choices));
    tcase_add_test(tests, a_real_build_may_take_no_alternative);
    tcase_add_test(tests, a_finding_of_every_configuration_is_reported_once);
    tcase_add_test(tests, what_the_user_turns_off_is_skipped);
    tcase_add_test(tests, each_entry_of_each_database_is_read);
    tcase_add_loop_test(tests, the_projects_own_flags_come_first, 0, G_N_ELEMENTS(build_files));
    tcase_add_test(tests, a_boards_own_header_comes_before_made_up_values);
    tcase_add_test(tests, a_header_is_read_in_both_languages_and_with_its_implementation);
    tcase_add_test(tests, safec_has_configurations_too);
    tcase_add_test(tests, a_syntax_error_in_any_branch_leaves_the_coroutine_unread);
    tcase_add_test(tests, what_lies_past_the_limit_is_unread);
    tcase_add_test(tests, a_fix_is_made_in_the_users_own_text);
    Suite *suite = suite_create("configurations");
    suite_add_tcase(suite, tests);
    return suite;
}
