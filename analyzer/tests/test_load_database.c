/* Finding a compilation database, and surviving what it holds. */
#include "support/loading.h"
#include "support/scratch.h"
#include "support/suite.h"

#include <string.h>

/* The function's name shows which flags were used. */
static const char named_by_flag[] = "void NAME(void) {}\n";

static void write_commands(const char *path, const char *entries)
{
    g_autofree char *here = g_get_current_dir();
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "[%s]", entries);
    g_string_replace(text, "'", "\"", 0);
    g_string_replace(text, "HERE", here, 0);
    scratch_write(path, text->str);
}

static void write_command(const char *command)
{
    g_autofree char *entry =
        g_strdup_printf("{'directory': 'HERE', 'file': 'a.c', 'command': '%s'}", command);
    write_commands("compile_commands.json", entry);
}

static const char *const finds_the_usual_places_cases[] = {
    "compile_commands.json",
    "src/compile_commands.json",
    "build/compile_commands.json",
    "build-arm/compile_commands.json",
    "cmake-build-debug/compile_commands.json",
    "build/release/compile_commands.json",
    "out/build/x64/compile_commands.json",
    ".pio/build/uno/compile_commands.json",
    "boards/field unit/obj/compile_commands.json",
};

START_TEST(finds_the_usual_places)
{
    scratch_write("src/a.c", named_by_flag);
    write_commands(
        finds_the_usual_places_cases[_i],
        "{'directory': 'HERE', 'file': 'src/a.c', 'arguments': ['cc', '-DNAME=found'], 'extra': 1}");
    ASSERT_READS("found", "src/a.c", NO_FLAGS);
}

START_TEST(reads_a_flags_file_as_editors_save_it)
{
    scratch_write("compile_flags.txt",
                  "\xEF\xBB\xBF-I\r\nmy headers\r\n\r\n-D NAME=found\r\n-isystem other dir");
    scratch_write("my headers/one.h", "");
    scratch_write("other dir/two.h", "void from_the_system(void) {}");
    scratch_write("src/a.c", "#include <one.h>\n#include <two.h>\nvoid NAME(void) {}\n");
    ASSERT_READS("found", "src/a.c", NO_FLAGS);
}

START_TEST(prefers_a_database_that_lists_the_file)
{
    scratch_write("src/a.c", named_by_flag);
    write_commands("src/compile_commands.json",
                   "{'directory': 'HERE', 'file': 'b.c', 'command': 'cc -DNAME=near'}");
    write_commands("build/compile_commands.json",
                   "{'directory': '.', 'file': '../src/a.c', 'command': 'cc -DNAME=own'}");
    ASSERT_READS("own", "src/a.c", NO_FLAGS);
}

START_TEST(given_flags_have_the_last_word)
{
    scratch_write("a.c", named_by_flag);
    write_command("cc -DNAME=listed");
    ASSERT_READS("given", "a.c", FLAGS("-UNAME", "-DNAME=given"));
}

START_TEST(takes_a_named_database_over_a_near_one)
{
    scratch_write("a.c", named_by_flag);
    write_command("cc -DNAME=near");
    scratch_write("elsewhere/compile_flags.txt", "-DNAME=named");
    loading_restart((struct loader_options){.databases = (const char *const[]){"elsewhere", NULL}});
    ASSERT_READS("named", "a.c", NO_FLAGS);
}

static const char *const refuses_a_bad_named_database_cases[][2] = {
    {NULL, "there is no compile_commands.json"},
    {"[{\n", "is not valid JSON (line 2"},
    {"{}", "is not a list of commands"},
    {"[{\"file\": \"a.c\"}]", "in entry 1"},
};

START_TEST(refuses_a_bad_named_database)
{
    if (refuses_a_bad_named_database_cases[_i][0])
        scratch_write("db/compile_commands.json", refuses_a_bad_named_database_cases[_i][0]);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(
        loader_new(&(struct loader_options){.databases = (const char *const[]){"db", NULL}}, &error));
    ASSERT_CONTAINS(error->message, refuses_a_bad_named_database_cases[_i][1]);
}

START_TEST(reports_a_broken_database_and_still_reads_the_file)
{
    scratch_write("a.c", named_by_flag);
    scratch_write("compile_commands.json", "[");
    struct unit *unit = LOAD("a.c", NO_FLAGS);
    ASSERT_CONTAINS(problem_reasons(unit), "generate it again");
    ck_assert_str_eq(checked_functions(unit), "NAME");
}

START_TEST(lends_the_nearest_flags)
{
    write_commands(
        "compile_commands.json",
        "{'directory': 'HERE', 'file': 'net/start.S', 'command': 'cc -DNAME=assembler'},"
        "{'directory': 'HERE', 'file': 'ui/tcp.c', 'command': 'cc -DNAME=far'},"
        "{'directory': 'HERE', 'file': 'net/x.cpp', 'command': 'c++ -std=c++17 -DNAME=other_language'},"
        "{'directory': 'HERE', 'file': 'net/udp.c', 'command': 'cc -DNAME=neighbour'},"
        "{'directory': 'HERE', 'file': 'net/tcp.c', 'command': 'cc -DNAME=namesake'}");
    scratch_write("net/new.c", named_by_flag);
    scratch_write("net/tcp.h", named_by_flag);
    scratch_write("net/x.c", "int class; void NAME(void) {}");
    ASSERT_READS("neighbour", "net/new.c", NO_FLAGS);
    ASSERT_READS("namesake", "net/tcp.h", NO_FLAGS);
    ASSERT_READS("other_language", "net/x.c", NO_FLAGS);
}

START_TEST(does_not_guess_for_a_listed_file)
{
    scratch_write("a.c", "#include \"generated.h\"\n");
    scratch_write("stale/generated.h", "");
    write_command("cc");
    ASSERT_CONTAINS(problem_reasons(LOAD("a.c", NO_FLAGS)), "'generated.h' was not found");
}

static const char *const survives_foreign_flags_cases[][2] = {
    {"/absent/arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -specs=nano.specs", "arm"},
    {"/absent/arm-none-eabi-gcc -mcpu=of-next-year -std=gnu47", "arm"},
    {"/absent/arm-none-eabi-gcc --sysroot=/absent", "arm"},
    {"/absent/xtensa-esp32-elf-gcc -mlongcalls -fstrict-volatile-bitfields", "other"},
    {"/absent/unheard-of-gcc -mcpu=odd -mmcu=odder", "other"},
    {"cc --sysroot=/absent -nostdinc", "other"},
    {"cc -march=unheard-of -Werror -pedantic-errors -fconserve-stack", "other"},
};

START_TEST(survives_foreign_flags)
{
    scratch_write("a.c", "#include <stdint.h>\n#include <stdio.h>\n#include <string.h>\n"
                         "#ifdef __arm__\nvoid arm(void) {}\n#else\nvoid other(void) {}\n#endif\n");
    write_command(survives_foreign_flags_cases[_i][0]);
    ASSERT_READS(survives_foreign_flags_cases[_i][1], "a.c", NO_FLAGS);
}

START_TEST(accepts_old_c)
{
    scratch_write("a.c", "static count;\nold(text) char *text; { int n = text; undeclared(n); return; }\n");
    ASSERT_READS("old", "a.c", FLAGS("-Werror"));
}

START_TEST(writes_no_file)
{
    scratch_write("a.c", named_by_flag);
    write_command("cc -MD -MF a.d -MJ a.json -Wp,-MD,b.d -save-temps -ftime-trace -o a.o -c a.c");
    ASSERT_READS("NAME", "a.c", FLAGS("-MMD", "--serialize-diagnostics", "a.dia"));
    g_auto(Outcome) listing = RUN("ls");
    ck_assert_str_eq(listing.out, "a.c\ncompile_commands.json\n");
}

START_TEST(ignores_another_compilers_precompiled_header)
{
    scratch_write("prefix.h", "#define NAME prefixed\n");
    scratch_write("prefix.h.gch", "not clang's");
    scratch_write("a.c", named_by_flag);
    write_command("cc -include prefix.h");
    ASSERT_READS("prefixed", "a.c", NO_FLAGS);
}

START_TEST(says_which_flags_it_used_and_why)
{
    scratch_write("b.c", "#include \"lib.h\"\n");
    scratch_write("lib/lib.h", "");
    write_command("cc -DKEPT -fconserve-stack -DBELL=\\u0007");
    g_auto(Outcome) run = RUN_COROLINT("--strict", "--verbose", "b.c");
    ck_assert_int_eq(run.status, 0);
    ASSERT_CONTAINS(run.err, "/a.c, the nearest entry of ");
    ASSERT_CONTAINS(run.err, "not needed for parsing: -fconserve-stack");
    ASSERT_CONTAINS(run.err, "/lib, which has 'lib.h'");
    ASSERT_CONTAINS(run.err, "as C with: -D__COROLINT__ -DKEPT -DBELL=\\x07 -iquote");
}

Suite *test_suite(void)
{
    TCase *tests = tcase_create("load_database");
    tcase_add_checked_fixture(tests, loading_begin, loading_end);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, finds_the_usual_places, 0, G_N_ELEMENTS(finds_the_usual_places_cases));
    tcase_add_test(tests, reads_a_flags_file_as_editors_save_it);
    tcase_add_test(tests, prefers_a_database_that_lists_the_file);
    tcase_add_test(tests, given_flags_have_the_last_word);
    tcase_add_test(tests, takes_a_named_database_over_a_near_one);
    tcase_add_loop_test(tests, refuses_a_bad_named_database, 0,
                        G_N_ELEMENTS(refuses_a_bad_named_database_cases));
    tcase_add_test(tests, reports_a_broken_database_and_still_reads_the_file);
    tcase_add_test(tests, lends_the_nearest_flags);
    tcase_add_test(tests, does_not_guess_for_a_listed_file);
    tcase_add_loop_test(tests, survives_foreign_flags, 0, G_N_ELEMENTS(survives_foreign_flags_cases));
    tcase_add_test(tests, accepts_old_c);
    tcase_add_test(tests, writes_no_file);
    tcase_add_test(tests, ignores_another_compilers_precompiled_header);
    tcase_add_test(tests, says_which_flags_it_used_and_why);
    Suite *suite = suite_create("load_database");
    suite_add_tcase(suite, tests);
    return suite;
}
