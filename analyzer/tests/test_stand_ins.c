/* The bundled stand-ins for coroutine libraries, each with its namesake in testdata/stand_ins. */
#include "model/libraries.h"
#include "project/bundled.h"
#include "support/marks.h"
#include "support/scratch.h"
#include "support/suite.h"

static const char *const cases[] = {
    "protothreads.c",     "protothread_semaphores.c", "local_continuations.c", "contiki_processes.c",
    "protosockets.c",     "freertos_coroutines.c",    "cocoos_tasks.c",        "ace_routine.cpp",
    "asio_coroutine.cpp", "boost_asio_coroutine.cpp", "asio_yield.cpp",        "modm_processing.cpp",
};

static char *stand_in_path(const char *name)
{
    g_autofree char *folder = bundled_stand_ins_folder();
    ck_assert_ptr_nonnull(folder);
    return g_build_filename(folder, name, NULL);
}

static void check_case(const char *name, const char *header, const char *standard, const char *target)
{
    g_autofree char *original = g_build_filename(PROJECT_ROOT "/testdata/stand_ins", name, NULL);
    g_autofree char *text = scratch_read(original);
    scratch_write(name, text);
    g_auto(Outcome) run = RUN_COROLINT("--no-cache", "--strict", "--format", "json", name, "--", "-include",
                                       header, standard, target, "-nostdinc");
    json_auto_t *report = json_loads(run.out, 0, NULL);
    ck_assert_msg(report, "%s", run.err);
    g_autofree char *wrong = disagreements(report, name, text);
    ck_assert_msg(!*wrong, "%s %s\n%.3000s", standard, target, wrong);
    ck_assert_int_eq(run.status, 1);
}

static bool is_c(const char *name)
{
    return g_str_has_suffix(name, ".c");
}

START_TEST(stand_in_gives_what_is_marked)
{
    const char *name = cases[_i];
    g_autofree char *own = g_strdup_printf("%.*s.h", (int)strcspn(name, "."), name);
    g_autofree char *header = stand_in_path(own);
    check_case(name, header, is_c(name) ? "-std=gnu89" : "-std=c++11", "--target=avr");
    check_case(name, header, is_c(name) ? "-std=c23" : "-std=c++23", "--target=x86_64-linux-gnu");
}
END_TEST

START_TEST(stand_ins_work_together)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (const struct library *library = known_libraries; library->name; library++) {
        g_autofree char *path = stand_in_path(library->stand_in);
        g_autofree char *line = g_strdup_printf("#include \"%s\"\n", path);
        g_string_append(g_string_prepend(all, line), line);
    }
    g_autofree char *keywords = stand_in_path("asio_yield.h");
    g_string_append_printf(all, "#include \"%s\"\n", keywords);
    scratch_write("all.h", all->str);
    check_case(cases[_i], "all.h", is_c(cases[_i]) ? "-std=c11" : "-std=c++17", "--target=arm-none-eabi");
}
END_TEST

START_TEST(stand_in_builds_on_what_the_project_defines)
{
    g_autofree char *processes = stand_in_path("contiki_processes.h");
    g_autofree char *text = g_strdup_printf("typedef int lc_t;\n"
                                            "#define LC_INIT(at) at = 0;\n"
                                            "#define LC_RESUME(at) switch (at) { case 0:\n"
                                            "struct pt { lc_t lc; int extra; };\n"
                                            "#define LC_SET(at) at = __LINE__; case __LINE__:\n"
                                            "#define LC_END(at) }\n"
                                            "#define PT_INIT(pt) (pt)->extra = (pt)->lc = 0\n"
                                            "#include \"%s\"\n",
                                            processes);
    scratch_write("own.h", text);
    check_case("contiki_processes.c", "own.h", "-std=c11", "--target=msp430");
}
END_TEST

static void assert_defines(const char *stand_in, const char *const *macros)
{
    g_autofree char *path = stand_in_path(stand_in);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "#include \"%s\"\n", path);
    for (; *macros; macros++)
        g_string_append_printf(text, "#ifndef %s\n#error %s\n#endif\n", *macros, *macros);
    scratch_write("probe.cpp", text->str);
    g_auto(Outcome) run = RUN_COROLINT("--no-cache", "--strict", "probe.cpp");
    ck_assert_msg(run.status == 0, "%s: %s%s", stand_in, run.out, run.err);
}

START_TEST(stand_ins_define_the_macros_of_the_table)
{
    for (const struct library *library = known_libraries; library->name; library++) {
        assert_defines(library->stand_in, library->opening);
        assert_defines(library->stand_in, library->suspending);
        assert_defines(library->stand_in, library->suspending_words);
    }
}
END_TEST

START_TEST(library_is_found_by_include)
{
    ck_assert_str_eq(library_of_include("pt.h")->stand_in, "protothreads.h");
    ck_assert_str_eq(library_of_include("..\\lib\\PT.h")->stand_in, "protothreads.h");
    ck_assert_str_eq(library_of_include("boost/asio.hpp")->stand_in, "boost_asio_coroutine.h");
    ck_assert_str_eq(library_of_include("asio.hpp")->stand_in, "asio_coroutine.h");
    ck_assert_str_eq(library_of_include("boost/asio/unyield.hpp")->stand_in, "asio_unyield.h");
    ck_assert_ptr_null(library_of_include("getopt.h"));
    ck_assert_ptr_null(library_of_include("process.h"));
}
END_TEST

START_TEST(ordinary_words_count_only_inside_their_library)
{
    ck_assert(is_library_opening_macro("task_open") && !is_library_opening_macro("PT_YIELD"));
    ck_assert(is_library_suspending_macro("PT_YIELD") && !is_library_suspending_macro("sem_wait"));
    ck_assert_ptr_null(library_of_macro("fork"));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("stand-ins");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, stand_in_gives_what_is_marked, 0, G_N_ELEMENTS(cases));
    tcase_add_loop_test(tests, stand_ins_work_together, 0, G_N_ELEMENTS(cases));
    tcase_add_test(tests, stand_in_builds_on_what_the_project_defines);
    tcase_add_test(tests, stand_ins_define_the_macros_of_the_table);
    tcase_add_test(tests, library_is_found_by_include);
    tcase_add_test(tests, ordinary_words_count_only_inside_their_library);
    Suite *suite = suite_create("stand-ins");
    suite_add_tcase(suite, tests);
    return suite;
}
