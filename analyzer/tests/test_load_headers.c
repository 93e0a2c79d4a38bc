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
    scratch_write("cast.h", "inline void *get(void *p) { return (::absent *)p; }\n");
    scratch_write("job.sc", "int main() { return 0; }\n");
    ck_assert_int_eq(LOAD("cast.h", NO_FLAGS)->language, LANGUAGE_CXX);
    ck_assert_int_eq(LOAD("c.h", NO_FLAGS)->language, LANGUAGE_C);
    ck_assert_int_eq(LOAD("class.h", NO_FLAGS)->language, LANGUAGE_CXX);
    ck_assert_int_eq(LOAD("subtle.h", NO_FLAGS)->language, LANGUAGE_CXX);
    ck_assert_int_eq(LOAD("job.sc", NO_FLAGS)->language, LANGUAGE_SAFEC);
}

START_TEST(takes_no_assembly_for_a_coroutine)
{
    scratch_write("loop.inc",
                  "; wait (for the bit) { x = the bit\n  sec ; in this case the packet is lost; }\n");
    g_auto(Outcome) run = RUN_COROLINT("loop.inc");
    ck_assert_msg(run.status == 0, "%s", run.err);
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

Suite *test_suite(void)
{
    TCase *tests = tcase_create("load_headers");
    tcase_add_checked_fixture(tests, loading_begin, loading_end);
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, picks_the_language);
    tcase_add_test(tests, takes_no_assembly_for_a_coroutine);
    tcase_add_test(tests, knows_source_files);
    tcase_add_test(tests, reads_a_header_through_its_includer);
    tcase_add_test(tests, takes_no_undefined_macro_for_a_call);
    tcase_add_test(tests, is_not_misled_by_an_include_that_is_off);
    tcase_add_test(tests, reads_an_included_c_file_through_its_includer);
    tcase_add_test(tests, checks_a_system_header_only_if_it_is_named);
    Suite *suite = suite_create("load_headers");
    suite_add_tcase(suite, tests);
    return suite;
}
