/* The project's index: which files are parsed, what it answers, and when a cached result outlives a change.
 */
#include "project/questions.h"
#include "support/faults.h"
#include "support/suite.h"

#include <string.h>

static bool is_parsed(const char *path, const char *flag)
{
    g_auto(Outcome) run = RUN_COROLINT("--verbose", path, "--", flag);
    ck_assert(strstr(run.err, "not parsed") || strstr(run.err, "  parsed "));
    return strstr(run.err, "  parsed ") != NULL;
}

static const struct sample {
    const char *code;
    bool is_parsed;
} samples[] = {
    {"int f(int n) { switch (n) { case 0: case 1: { return 1; } case 2: return 2; } return 0; }", false},
    {"#include \"macros.h\"\nint f() { return PLAIN; } // case 1:", false},
    {"auto s = R\"x({ case 1: )\" { )x\";", false},
    {"void f(int n) { again: goto again; }", false},
    {"void f(int yield) { g(yield); }", false},
    {"#if 0\nvoid f() { PT_BEGIN(pt); }\n#endif", false},
    {"void f() { spi_begin(); spi_wait(); spi_end(); }", false},
    {"int blink(int *at);", false},
    {"void f(int n) { while (n) n--; }", false},
    {"#define NAME(c) case c: return #c;\nauto f(int n) { switch (n) { NAME(1) NAME(2) } }", false},
    {"#define NAME(c) case c: s = #c; break;\nvoid f(int n) { switch (n) { NAME(1) NAME(2) } }", false},
    {"#define MAKE(T) T(int v) : m(v) {}\nstruct A { MAKE(A) int m; };", false},
    {"#define CHECK(c) switch (0) case 0: default: if (c) ; else fail()\nvoid f() { CHECK(1); }", false},
    {"#define AT(c) case c: if (busy()) return;\nvoid f(int n) { switch (n) { while (n) { AT(1) } } }", true},
    {"void f(int n) { switch (n) { case 0: while (n) { n = 1; return; case 1:; } } }", true},
    {"void f(int n) { switch (n) { case 0: if (0) case 1: return; } }", true},
    {"void f(int n) { switch (n) { case 1: goto resume; } resume:; }", true},
    {"void f(void *at) { goto *at; }", true},
    {"#include \"macros.h\"\nvoid f() { NAP(); }", true},
    {"#include \"macros.h\"\nauto s = R\"(/*)\"; void f() { int n = 1'000; NAP(); }", true},
    {"#define WHICH \"task.h\"\n#include WHICH\n", true},
    {"#include \"LIB\\\\Task.h\"", true},
    {"#include \"task.def\"", true},
    {"void f() { PT_BEGIN(pt); }", true},
    {"#define DO(what, pt) PT_##what(pt)\nvoid f() { DO(BEGIN, pt); }", true},
    {"#define MY_GO switch (at) { case 0:\n#define JOIN(a, b) a##b\n#define GO(lib) JOIN(lib, _GO)\nvoid f() { GO(MY) } }",
     true},
    {"#define SET(port) GPIO_##port(1)\nvoid f() { SET(A); }", false},
    {"void f() { TASK_START(); TASK_SLEEP(1); TASK_STOP(); }", true},
    {"void f(int *at) { blink(at); }", true},
    {"void f(Lamp *lamp) { lamp->blink(); }", false},
    {"long f(void *, void *) { return POLL_READY; }", true},
    {"int n; /* left open\nint f(void) { return 0; }", true},
};

START_TEST(only_what_can_hold_or_drive_a_coroutine_is_parsed)
{
    start_repository();
    scratch_write(
        "lib/macros.h",
        "#include \"inner.h\"\n#define PLAIN 1\n#define NAP() do { MARK } while (0)\n#define yield NAP()\n");
    scratch_write("lib/inner.h", "#ifdef ANY\n#define MARK case __LINE__:\n#else\n#define MARK\n#endif\n");
    scratch_write("lib/task.h", "#include \"macros.h\"\ninline void task() { NAP(); }\n");
    scratch_write("task.def", FAULTY_FILE);
    scratch_write("blink.c", THREAD_MACROS "int blink(int *at) { BEGIN(at); YIELD(at); END(at); }\n");
    scratch_write("unbraced.c", "TASK(flash); while (1) { NAP(); switch (0 + 1) {} } END_TASK;\n");
    g_autofree char *text = g_strconcat("\xEF\xBB\xBF", samples[_i].code, NULL);
    scratch_write("a.cpp", text);
    ck_assert_int_eq(is_parsed("a.cpp", NULL), samples[_i].is_parsed);
}
END_TEST

START_TEST(macros_from_flags_and_from_outside_count)
{
    scratch_write("app/.git/HEAD", "");
    scratch_write("app/a.c", "#include <kit/kit.h>\nvoid f(int *at) { REST(at); }\n");
    scratch_write("sdk/kit/kit.h", "#include \"jobs.h\"\n");
    scratch_write("sdk/kit/jobs.h", "#define REST(at) *at = __LINE__; return; case __LINE__:\n");
    ck_assert(!is_parsed("app/a.c", NULL));
    ck_assert(is_parsed("app/a.c", "-Isdk"));
    ck_assert(is_parsed("app/a.c", "-includesdk/kit/jobs.h"));
    ck_assert(is_parsed("app/a.c", "-DREST(at)=case __LINE__:"));
}
END_TEST

static void assert_answer(enum index_question question, const char *subject, const char *wanted)
{
    g_autofree char *path = real_path("a.c");
    g_autofree char *here = real_path(".");
    g_autoptr(Unit) unit = unit_new(path, LANGUAGE_C);
    struct disk *disk = disk_new();
    struct indexes *indexes = indexes_new(NULL, 1);
    struct projects *projects = projects_new(disk, indexes);
    disk_begin(disk, unit, NULL);
    g_autofree char *file = g_build_filename(here, subject, NULL);
    g_autoptr(GPtrArray) answer =
        ask_index(projects, path, question, question == ASK_INCLUDERS ? file : subject);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < answer->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? " " : "", (char *)answer->pdata[i] + strlen(here) + 1);
    ck_assert(answer_holds(projects, unit->answers->pdata[0]));
    projects_free(projects);
    indexes_free(indexes);
    disk_free(disk);
    ck_assert_str_eq(names->str, wanted);
}

START_TEST(it_knows_who_defines_and_includes_what)
{
    scratch_write("a.c", "#include \"sub/Pins.H\"\nvoid send(void);\nstatic void own(void) { send(); }\n");
    scratch_write(
        "b.c",
        "#if A\nvoid send(int n) {\n#else\nvoid send(void) {\n#endif\n}\nPT_THREAD(blink(struct pt *pt)) {}\n");
    scratch_write(
        "c.cpp",
        "namespace n { struct S : B { int send() const { return 1; } }; }\nvoid __ISR(4) tick(void) {}\n");
    scratch_write("sub/pins.h", "#define LED 3\n");
    scratch_write("d.cpp", "template <class T> int n::Port<T>::send() { return 1; }\n");
    scratch_write("e.cpp", "auto relay() -> decltype(send()) { return send(); }\n");
    assert_answer(ASK_FUNCTION_DEFINERS, "send", "b.c d.cpp");
    assert_answer(ASK_FUNCTION_DEFINERS, "Port::send", "d.cpp");
    assert_answer(ASK_FUNCTION_DEFINERS, "S::send", "");
    assert_answer(ASK_FUNCTION_DEFINERS, "blink", "b.c");
    assert_answer(ASK_FUNCTION_DEFINERS, "tick", "c.cpp");
    assert_answer(ASK_FUNCTION_DEFINERS, "own", "");
    assert_answer(ASK_MACRO_DEFINERS, "LED", "sub/pins.h");
    assert_answer(ASK_INCLUDERS, "sub/pins.h", "a.c");
    assert_answer(ASK_HEADERS, "..\\SUB\\pins.h", "sub/pins.h");
}
END_TEST

START_TEST(a_cached_pass_ends_when_another_file_makes_it_a_coroutine)
{
    scratch_write("a.c", "#include \"jobs.h\"\n" LOSING("sum", "total"));
    scratch_write("jobs.h", "#include \"flow.h\"\n");
    scratch_write("flow.h", "#define BEGIN(at)\n#define YIELD(at)\n#define END(at) return 1\n");
    shell("sleep 0.05; \"$0\" a.c");
    scratch_write("flow.h", THREAD_MACROS);
    EXPECT_FINDINGS(1, "a.c:5:local-across-await", "a.c");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("index");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 300);
    tcase_add_loop_test(tests, only_what_can_hold_or_drive_a_coroutine_is_parsed, 0, G_N_ELEMENTS(samples));
    tcase_add_test(tests, macros_from_flags_and_from_outside_count);
    tcase_add_test(tests, it_knows_who_defines_and_includes_what);
    tcase_add_test(tests, a_cached_pass_ends_when_another_file_makes_it_a_coroutine);
    Suite *suite = suite_create("index");
    suite_add_tcase(suite, tests);
    return suite;
}
