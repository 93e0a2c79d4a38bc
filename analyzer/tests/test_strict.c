/* The files that a default run leaves unparsed must hold nothing that --strict finds, however the macros
 * hide. */
#include "support/faulty_program.h"
#include "support/scratch.h"
#include "support/seed.h"
#include "support/suite.h"

#include <string.h>

enum { PROJECTS = 12, COROUTINES = 4, MOST_WRAPPERS = 3 };

#define ONE_OF(random, choices) ((choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))])

/* Defines a new name for a macro in a new header, which includes the last. Gives that name. */
static char *wrap_macro(GRand *random, const char *inner, GString *last_header)
{
    static const char *const stems[] = {"STEP", "step", "Do", "board_"};
    static const char *const folders[] = {"src", "include", "boards/a", "third party/lib"};
    static const char *const extensions[] = {"h", "H", "inc"};
    static const char *const conditions[] = {"#if 1", "#ifndef SMALL", "#if !defined(A) || B > 2"};
    guint number = g_rand_int_range(random, 0, G_MAXINT32);
    char *name = g_strdup_printf("%s%u", ONE_OF(random, stems), number);
    g_autofree char *definition = g_rand_boolean(random) ? g_strdup_printf("%s(t) \\\n    %s(t)", name, inner)
                                                         : g_strdup_printf("%s /* alias */ %s", name, inner);
    g_autofree char *text = g_strdup_printf("#include \"%s\"\n%s\n# define %s\n#endif\n", last_header->str,
                                            ONE_OF(random, conditions), definition);
    g_string_printf(last_header, "wrapper%u.%s", number, ONE_OF(random, extensions));
    g_autofree char *path = g_build_filename(ONE_OF(random, folders), last_header->str, NULL);
    scratch_write(path, text);
    return name;
}

static void hide_macro(GRand *random, GString *program, const char *macro, GString *last_header)
{
    g_autofree char *name = g_strdup(macro);
    for (int wrappers = g_rand_int_range(random, 0, MOST_WRAPPERS + 1); wrappers > 0; wrappers--) {
        g_autofree char *inner = name;
        name = wrap_macro(random, inner, last_header);
    }
    g_string_replace(program, macro, name, 0);
}

/* The coroutines stand in the main file, or so many headers away from it. */
static void write_project(GRand *random)
{
    g_autofree char *plain = faulty_program(
        random, g_rand_boolean(random) ? FLAVOUR_OWN_STRUCT : FLAVOUR_LIBRARY_STRUCT, COROUTINES);
    g_autoptr(GString) text = g_string_new(plain);
    g_autoptr(GString) header = g_string_new("harness.h");
    scratch_write("README", "");
    scratch_write("library/harness.h", faulty_program_harness);
    hide_macro(random, text, "BEGIN", header);
    hide_macro(random, text, "YIELD", header);
    g_string_replace(text, "harness.h", header->str, 1);
    for (int distance = g_rand_int_range(random, 0, 3); distance > 0; distance--) {
        g_autofree char *path = g_strdup_printf("src/tasks%d.h", distance);
        scratch_write(path, text->str);
        g_string_printf(text, "#include \"tasks%d.h\"\n", distance);
    }
    scratch_write("src/main.c", text->str);
}

static void assert_same_findings(const char *path)
{
    g_auto(Outcome) strict = RUN_COROLINT("--strict", "--format", "gcc", path);
    g_auto(Outcome) usual = RUN_COROLINT("--format", "gcc", path);
    ASSERT_CONTAINS(strict.out, "[local-across-await]");
    ck_assert_msg(g_str_equal(strict.out, usual.out), "with seed %u, in %s, the default gives:\n%.2000s",
                  test_seed(), path, usual.out);
}

START_TEST(random_projects_give_the_same_findings)
{
    g_autoptr(GRand) random = seeded_random(_i);
    write_project(random);
    assert_same_findings(".");
    assert_same_findings("src/main.c");
}
END_TEST

START_TEST(the_annotated_cases_give_the_same_findings)
{
    g_auto(Outcome) copying = RUN("cp", "-R", PROJECT_ROOT "/testdata/cases", ".");
    assert_same_findings("cases");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("strict");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 300);
    tcase_add_loop_test(tests, random_projects_give_the_same_findings, 0, PROJECTS);
    tcase_add_test(tests, the_annotated_cases_give_the_same_findings);
    Suite *suite = suite_create("strict");
    suite_add_tcase(suite, tests);
    return suite;
}
