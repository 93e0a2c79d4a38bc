/* Reading a checkout that has no flags at all. */
#include "support/loading.h"
#include "support/scratch.h"
#include "support/suite.h"

#include <glib/gstdio.h>
#include <string.h>

static void write_function(const char *path, const char *name)
{
    g_autofree char *text = g_strdup_printf("void %s(void) {}\n", name);
    scratch_write(path, text);
}

START_TEST(finds_headers_behind_headers)
{
    scratch_write("app/a.c", "#include <kit/kit.h>\nvoid a(void) { LEVEL; }\n");
    scratch_write("third party/include/kit/kit.h", "#if 1\n#include \"inner.h\"\n#endif\n");
    scratch_write("third party/private/inner.h", "#define NEXT <deep.h>\n#include NEXT\n");
    scratch_write("deep/deep.h", "#define LEVEL 3\n");
    ASSERT_READS("a", "app/a.c", NO_FLAGS);
}

/* The header to take, and the one to leave. */
static const char *const chooses_among_namesakes_cases[][2] = {
    {"apps/one/include/port.h", "apps/include/port.h"},
    {"apps/two/deep/port.h", "include/port.h"},
    {"ports/native/port.h", "ports/avr/port.h"},
    {"ports/x/posix/port.h", "ports/generic/port.h"},
    {"ports/zeta/port.h", "ports/win32/port.h"},
    {"include/port.h", "apps/one/mocks/port.h"},
    {"z/port.h", "a/b/port.h"},
};

START_TEST(chooses_among_namesakes)
{
    write_function(chooses_among_namesakes_cases[_i][0], "taken");
    write_function(chooses_among_namesakes_cases[_i][1], "left");
    scratch_write("apps/one/a.c", "#include \"port.h\"\n");
    ASSERT_READS("taken", "apps/one/a.c", NO_FLAGS);
}

START_TEST(stays_with_one_port_whatever_came_before)
{
    scratch_write("a.c", "#include \"only_zeta.h\"\n#include \"pins.h\"\n");
    scratch_write("b.c", "#include \"pins.h\"\n");
    scratch_write("boards/zeta/main/only_zeta.h", "");
    write_function("boards/alpha/dev/pins.h", "alpha");
    write_function("boards/zeta/dev/pins.h", "zeta");
    ASSERT_READS("zeta", "a.c", NO_FLAGS);
    ASSERT_READS("alpha", "b.c", NO_FLAGS);
}

START_TEST(hides_no_system_header)
{
    scratch_write("a.c", "#include \"stdio.h\"\n#include \"error.h\"\n#include <string.h>\n");
    scratch_write("libc/stdio.h", "#error for another target\n");
    scratch_write("include/string.h", "#error for quoted includes alone\n");
    write_function("include/error.h", "own");
    ASSERT_READS("own", "a.c", NO_FLAGS);
}

START_TEST(looks_no_further_than_the_checkout)
{
    scratch_write("inner/.git/HEAD", "");
    scratch_write("inner/a.c", "#include \"other.h\"\n");
    scratch_write("outer/other.h", "");
    ASSERT_CONTAINS(problem_reasons(LOAD("inner/a.c", NO_FLAGS)), "'other.h' was not found");
}

START_TEST(knows_a_project_without_version_control)
{
    ck_assert_int_eq(g_remove(".git/HEAD") + g_remove(".git"), 0);
    scratch_write("README", "");
    scratch_write("a/b/c/d/a.c", "#include \"lib.h\"\n");
    write_function("lib/lib.h", "found");
    ck_assert_int_eq(g_chdir("a/b/c/d"), 0);
    loading_restart((struct loader_options){0});
    ASSERT_READS("found", "a.c", NO_FLAGS);
    ck_assert_int_eq(g_chdir("../../../.."), 0);
}

START_TEST(adds_to_flags_that_fall_short)
{
    scratch_write("a.c", "#include \"one.h\"\n#include \"two.h\"\n");
    write_function("given/one.h", "one");
    write_function("a/one.h", "wrong");
    write_function("b/two.h", "two");
    ASSERT_READS("one two", "a.c", FLAGS("-Igiven"));
}

START_TEST(picks_one_of_the_choices_before_an_error)
{
    scratch_write("radio.h", "#ifdef OVERRIDE\n#else\n#if RADIO_WITH_LORA\n#define NAME lora\n"
                             "#elif defined(RADIO_WITH_BLE)\n#if 1\n#endif\n#define NAME ble\n"
                             "#else\n#error choose\n#endif\n#endif\nvoid NAME(void) {}\n");
    scratch_write("a.c", "#include \"radio.h\"\n");
    scratch_write("ble/b.c", "#include \"radio.h\"\n");
    ASSERT_READS("lora", "a.c", NO_FLAGS);
    ASSERT_READS("ble", "ble/b.c", NO_FLAGS);
    ASSERT_READS("ble", "a.c", FLAGS("-URADIO_WITH_LORA"));
}

START_TEST(leaves_a_choice_that_the_code_makes)
{
    scratch_write("radio.h", "#if WITH_LORA\nvoid lora(void) {}\n#elif WITH_BLE\nvoid ble(void) {}\n"
                             "#else\n#error choose\n#endif\n");
    scratch_write("board.h", "#define WITH_BLE 1\n");
    scratch_write("a.c", "#include \"board.h\"\n#include \"radio.h\"\n");
    scratch_write("b.c", "#ifndef BARE\n#include \"board.h\"\n#endif\n#include \"radio.h\"\n");
    ASSERT_READS("ble", "a.c", NO_FLAGS);
    ASSERT_READS("ble", "b.c", NO_FLAGS);
}

START_TEST(a_board_that_is_off_lends_no_header)
{
    scratch_write("a.c",
                  "#ifdef WITH_ZETA\n#include \"boards/zeta.h\"\n#else\n#include \"pins.h\"\n#endif\n");
    scratch_write("boards/zeta.h", "#include \"zeta_clock.h\"\n");
    write_function("boards/zeta/zeta_clock.h", "zeta_clock");
    write_function("boards/zeta/pins.h", "zeta");
    write_function("boards/native/pins.h", "native");
    ASSERT_READS("native", "a.c", NO_FLAGS);
    ASSERT_READS("zeta_clock", "a.c", FLAGS("-DWITH_ZETA"));
}

START_TEST(invents_no_value)
{
    scratch_write("a.c", "#ifndef CLOCK_HZ\n#error define CLOCK_HZ\n#endif\n");
    ASSERT_CONTAINS(problem_reasons(LOAD("a.c", NO_FLAGS)), "define CLOCK_HZ");
}

START_TEST(takes_an_optional_header_by_its_name)
{
    scratch_write("os/os.h", "#ifdef APP_CONF_PATH\n#include APP_CONF_PATH\n#endif\n");
    write_function("apps/one/app-conf.h", "configured");
    scratch_write("apps/one/parts/a.c", "#include \"os.h\"\n");
    scratch_write("apps/two/b.c", "#include \"os.h\"\n");
    ASSERT_READS("configured", "apps/one/parts/a.c", NO_FLAGS);
    ASSERT_READS("", "apps/two/b.c", NO_FLAGS);
}

START_TEST(moves_to_a_newer_standard_unless_one_is_given)
{
    scratch_write("a.c", "bool modern(int *p) { return p == nullptr; }\n");
    scratch_write("b.cpp", "template <class T> concept Any = true;\nvoid modern() {}\n");
    ASSERT_READS("modern", "a.c", NO_FLAGS);
    ASSERT_READS("modern", "b.cpp", NO_FLAGS);
    ASSERT_CONTAINS(problem_reasons(LOAD("a.c", FLAGS("-std=c11"))), "'bool'");
}

START_TEST(finds_the_bundled_headers)
{
    scratch_write("a.c", "#include <std/async/coro.h>\n#include \"std/async/task.h\"\n"
                         "#ifdef __COROLINT__\nint most(void) { return ASYNC_MAX_POINTS; }\n#endif\n");
    scratch_write("vendor/std/async/coro.h", "#error for another language\n");
    ASSERT_READS("most", "a.c", NO_FLAGS);
}

Suite *test_suite(void)
{
    TCase *tests = tcase_create("load_guess");
    tcase_add_checked_fixture(tests, loading_begin, loading_end);
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, finds_headers_behind_headers);
    tcase_add_loop_test(tests, chooses_among_namesakes, 0, G_N_ELEMENTS(chooses_among_namesakes_cases));
    tcase_add_test(tests, stays_with_one_port_whatever_came_before);
    tcase_add_test(tests, hides_no_system_header);
    tcase_add_test(tests, looks_no_further_than_the_checkout);
    tcase_add_test(tests, knows_a_project_without_version_control);
    tcase_add_test(tests, adds_to_flags_that_fall_short);
    tcase_add_test(tests, picks_one_of_the_choices_before_an_error);
    tcase_add_test(tests, leaves_a_choice_that_the_code_makes);
    tcase_add_test(tests, a_board_that_is_off_lends_no_header);
    tcase_add_test(tests, invents_no_value);
    tcase_add_test(tests, takes_an_optional_header_by_its_name);
    tcase_add_test(tests, moves_to_a_newer_standard_unless_one_is_given);
    tcase_add_test(tests, finds_the_bundled_headers);
    Suite *suite = suite_create("load_guess");
    suite_add_tcase(suite, tests);
    return suite;
}
