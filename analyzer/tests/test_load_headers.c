/* Choosing the language, reading headers, and leaving out what cannot matter. */
#include "support/loading.h"
#include "support/scratch.h"
#include "support/suite.h"

#include <string.h>

START_TEST(picks_the_language)
{
    scratch_write("c.h", "#ifdef __cplusplus\nclass X;\n#endif\nvoid f(void) { int new = 0; }\n");
    scratch_write("class.h", "class Job { int run() { return 0; } };\n");
    scratch_write("subtle.h", "inline void set(int &value) { value = 1; }\n");
    scratch_write("job.sc", "int main() { return 0; }\n");
    ck_assert_int_eq(LOAD("c.h", NO_FLAGS)->language, LANGUAGE_C);
    ck_assert_int_eq(LOAD("class.h", .strict = true)->language, LANGUAGE_CXX);
    ck_assert_int_eq(LOAD("subtle.h", NO_FLAGS)->language, LANGUAGE_CXX);
    ck_assert_int_eq(LOAD("job.sc", NO_FLAGS)->language, LANGUAGE_SAFEC);
}

START_TEST(knows_source_files)
{
    scratch_write("build.sc",
                  "import mill._\nobject app extends ScalaModule {\n  def scalaVersion = \"3\"\n}\n");
    scratch_write("job.sc", "int main() { return 0; }\n");
    ck_assert(is_source_path("a.c") && is_source_path("a.hpp") && is_source_path("a.ino") &&
              is_source_path("job.sc"));
    ck_assert(!is_source_path("build.sc") && !is_source_path("a.o") && !is_source_path("lib.c/README"));
}

START_TEST(reads_a_header_through_its_includer)
{
    scratch_write("lib/part.h", "number part(void) { return 1; }\n");
    scratch_write("lib/whole.h", "#include \"part.h\"\nnumber whole(void) { return 2; }\n");
    scratch_write("src/main.c", "typedef int number;\n#include \"whole.h\"\nvoid own(void) { mistake; }\n");
    ASSERT_READS("part", "lib/part.h", NO_FLAGS);
}

START_TEST(takes_no_undefined_macro_for_a_call)
{
    scratch_write("task.h", "void task(int *s) { OPEN(s); CLOSE(); }\n");
    scratch_write("main.c",
                  "#define OPEN(s) switch (*s) { case 0:\n#define CLOSE() }\n#include \"task.h\"\n");
    const struct unit *unit = LOAD("task.h", NO_FLAGS);
    ck_assert(!((const struct function *)unit->functions->pdata[0])->is_plain);
}

START_TEST(is_not_misled_by_an_include_that_is_off)
{
    scratch_write("part.h", "number part(void) { return 1; }\n");
    scratch_write("main.c", "#if 0\n#include \"part.h\"\n#endif\n");
    ASSERT_CONTAINS(problem_reasons(LOAD("part.h", NO_FLAGS)), "unknown type name 'number'");
}

START_TEST(reads_an_included_c_file_through_its_includer)
{
    scratch_write("part.c", "number part(void) { return 1; }\n");
    scratch_write("all.c", "typedef int number;\n#include \"part.c\"\n");
    ASSERT_READS("part", "part.c", NO_FLAGS);
}

START_TEST(checks_a_system_header_only_if_it_is_named)
{
    scratch_write("sys/lib.h", "typedef int number;\n#include <impl.h>\nvoid other(void) {}\n");
    scratch_write("sys/impl.h", "#pragma GCC system_header\nnumber named(void) { return 1; }\n");
    scratch_write("a.c", "#include <lib.h>\nvoid own(void) {}\n");
    ASSERT_READS("own", "a.c", FLAGS("-isystem", "sys"));
    ASSERT_READS("named", "sys/impl.h", FLAGS("-isystem", "sys"));
}

/* A file was parsed if its missing header is noticed. */
static bool is_parsed(const char *path, const char *code, struct load_request request)
{
    g_autofree char *text = g_strconcat("\xEF\xBB\xBF#include \"absent.h\"\r\n", code, NULL);
    scratch_write(path, text);
    request.path = path;
    return strstr(problem_reasons(load_with(request)), "'absent.h' was not found") != NULL;
}

static const struct sample {
    const char *code;
    bool is_parsed;
} skips_only_headers_without_functions_cases[] = {
    {"struct s { int (*f)(void); };\nenum { A };\nextern int table[];\nint f(int);", false},
    {"#define WAIT() do { \\\r\n return; } while (0)\n/* void f() { } */ int n[] = {1};", false},
    {"#ifdef __cplusplus\nextern \"C\" {\n#endif\nint f(void);\n", false},
    {"static inline int f(void) { return 0; }", true},
    {"int f(a) int a; { return a; }", true},
    {"DEFINE_TASK(blink);", true},
    {"int n;\nstatic DEFINE_TASK(blink)", true},
    {"int n;\nALL_TASKS", true},
    {"// covers std/*.h\nint f(void);", false},
    {"int n; /* left open\nint f(void) { return 0; }", true},
};

START_TEST(skips_only_headers_without_functions)
{
    const struct sample *sample = &skips_only_headers_without_functions_cases[_i];
    ck_assert_int_eq(is_parsed("a.h", sample->code, (struct load_request){0}), sample->is_parsed);
    ck_assert(is_parsed("a.h", sample->code, (struct load_request){.strict = true}));
}

static const struct sample skips_only_cxx_without_signs_cases[] = {
    {"int f(int n) { switch (n) { case 0: case 1: { return 1; } case 2: return 2; } return 0; }", false},
    {"#include \"macros.h\"\nint f() { return PLAIN; } // goto", false},
    {"auto s = R\"x(goto )\" { )x\";", false},
    {"void f(int n) { switch (n) { case 0: while (n) { n = 1; return; case 1:; } } }", true},
    {"void f(int n) { switch (n) { case 0: if (0) case 1: return; } }", true},
    {"void f(int n) { again: goto again; }", true},
    {"#include \"macros.h\"\nvoid f() { NAP(); }", true},
    {"#include \"macros.h\"\nauto s = R\"(/*)\"; void f() { int n = 1'000; NAP(); }", true},
    {"#define WHICH \"macros.h\"\n#include WHICH\nvoid f() { NAP(); }", true},
    {"#include \"task.h\"", true},
    {"void f() { PT_BEGIN(pt); }", true},
    {"void f() { MY_YIELD; }", true},
    {"void f() { setjmp(context); }", true},
    {"long f(void *, void *) { return POLL_READY; }", true},
};

START_TEST(skips_only_cxx_without_signs)
{
    scratch_write("lib/macros.h",
                  "#include \"inner.h\"\n#define PLAIN 1\n#define NAP() do { MARK } while (0)\n");
    scratch_write("lib/inner.h", "#ifdef ANY\n#define MARK case __LINE__:\n#else\n#define MARK\n#endif\n");
    scratch_write("lib/task.h", "#include \"macros.h\"\ninline void task() { NAP(); }\n");
    const struct sample *sample = &skips_only_cxx_without_signs_cases[_i];
    ck_assert_int_eq(is_parsed("a.cpp", sample->code, (struct load_request){0}), sample->is_parsed);
    ck_assert(is_parsed("a.cpp", sample->code, (struct load_request){.strict = true}));
}

START_TEST(heeds_macros_from_includers_and_flags)
{
    scratch_write("main.cpp", "#define NAP() case 1:\n#include \"a.hpp\"\n");
    ck_assert(is_parsed("a.hpp", "void f() { NAP(); }", (struct load_request){0}));
    ck_assert(!is_parsed("b.cpp", "void f() { NAP(); }", (struct load_request){0}));
    ck_assert(is_parsed("b.cpp", "void f() { NAP(); }", (struct load_request){FLAGS("-DNAP()=case 1:")}));
    ck_assert(
        is_parsed("b.cpp", "void f() { NAP(); }", (struct load_request){FLAGS("-include", "main.cpp")}));
}

START_TEST(loads_libclang_only_to_parse)
{
    scratch_write("a.sc", "int main() { return 0; }\n");
    scratch_write("a.c", "int main(void) { return 0; }\n");
    g_auto(Outcome) safec = RUN("env", "LD_DEBUG=files", COROLINT_PROGRAM, "--no-cache", "a.sc");
    g_auto(Outcome) c = RUN("env", "LD_DEBUG=files", COROLINT_PROGRAM, "--no-cache", "a.c");
    ck_assert_int_eq(safec.status + c.status, 0);
    ck_assert_ptr_null(strstr(safec.err, "/libclang"));
    ASSERT_CONTAINS(c.err, "/libclang");
}

Suite *test_suite(void)
{
    TCase *tests = tcase_create("load_headers");
    tcase_add_checked_fixture(tests, loading_begin, loading_end);
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, picks_the_language);
    tcase_add_test(tests, knows_source_files);
    tcase_add_test(tests, reads_a_header_through_its_includer);
    tcase_add_test(tests, takes_no_undefined_macro_for_a_call);
    tcase_add_test(tests, is_not_misled_by_an_include_that_is_off);
    tcase_add_test(tests, reads_an_included_c_file_through_its_includer);
    tcase_add_test(tests, checks_a_system_header_only_if_it_is_named);
    tcase_add_loop_test(tests, skips_only_headers_without_functions, 0,
                        G_N_ELEMENTS(skips_only_headers_without_functions_cases));
    tcase_add_loop_test(tests, skips_only_cxx_without_signs, 0,
                        G_N_ELEMENTS(skips_only_cxx_without_signs_cases));
    tcase_add_test(tests, heeds_macros_from_includers_and_flags);
    tcase_add_test(tests, loads_libclang_only_to_parse);
    Suite *suite = suite_create("load_headers");
    suite_add_tcase(suite, tests);
    return suite;
}
