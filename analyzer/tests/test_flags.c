/* Which parts of a compiler's command line are kept. */
#include "flags/arguments.h"
#include "support/scratch.h"
#include "support/suite.h"

#include <string.h>

static struct flags *flags_of(const char *line, const char *folder)
{
    g_auto(GStrv) command = NULL;
    ck_assert(g_shell_parse_argv(line, NULL, &command, NULL));
    struct flags *flags = flags_new();
    flags_add_command(flags, (const char *const *)command, folder);
    return flags;
}

static char *kept_of(const char *line, const char *folder)
{
    g_autoptr(Flags) flags = flags_of(line, folder);
    g_ptr_array_add(flags->kept, NULL);
    return g_strjoinv(" ", (char **)flags->kept->pdata);
}

static const char *const keeps_what_affects_parsing_cases[][2] = {
    {"cc -c a.c -o a.o -O2 -g -Wall -Werror", ""},
    {"cc -DA -D B=1 -UC -std=c99 -funsigned-char", "-DA -DB=1 -UC -std=c99 -funsigned-char"},
    {"cc -Iinc -I ../up -isystem /abs -iquote.", "-I/p/b/inc -I/p/up -isystem/abs -iquote/p/b"},
    {"cc -MD -MF -Ia.d -MT -Dx -MJ x.json -save-temps -ftime-trace", ""},
    {"cc -Wp,-MMD,a.d,-DX -Xpreprocessor -DY", "-DX -DY"},
    {"gcc -fno-tree-loop-distribute-patterns -fconserve-stack -specs=nano.specs -mlongcalls", ""},
    {"cc -fplugin=x.so -Xclang -load -Xclang x.so -fmodules", ""},
    {"clang -Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang p.h", "-includep.h"},
    {"cc -D_FORTIFY_SOURCE=2 -I- -I", ""},
    {"cc --sysroot /s -isysroot t -I=/inc", "--sysroot=/s --sysroot=/p/b/t -I=/inc"},
    {"cl.exe /nologo /DWIN /I inc /std:c11 /Fofoo.obj", "-DWIN -I/p/b/inc -std=c11 -fms-extensions"},
    {"none-such-eabi-gcc -mcpu=cortex-m4 -mthumb", "-mcpu=cortex-m4 -mthumb --target=none-such-eabi"},
    {"ccache /absent/bin/riscv32-unknown-elf-g++-13.2", "--target=riscv32-unknown-elf"},
    {"env LANG=C sccache /absent/bin/avr-gcc.exe", "--target=avr"},
    {"/absent/bin/avr-gcc -target msp430", "--target=msp430"},
    {"gcc-12", ""},
    {"musl-gcc", ""},
    {"ccache", ""},
};

START_TEST(keeps_what_affects_parsing)
{
    g_autofree char *kept = kept_of(keeps_what_affects_parsing_cases[_i][0], "/p/b");
    ck_assert_str_eq(kept, keeps_what_affects_parsing_cases[_i][1]);
}

START_TEST(takes_the_language_from_the_command)
{
    g_autoptr(Flags) by_name = flags_of("g++ a.c", "/");
    g_autoptr(Flags) by_flag = flags_of("g++ -x c a.c", "/");
    g_autoptr(Flags) unsaid = flags_of("gcc a.cpp", "/");
    ck_assert_int_eq(by_name->dialect, DIALECT_CXX);
    ck_assert_int_eq(by_flag->dialect, DIALECT_C);
    ck_assert_int_eq(unsaid->dialect, DIALECT_UNKNOWN);
}

START_TEST(expands_response_files_but_not_for_ever)
{
    scratch_write("outer.rsp", "-DA\r\n'-DB=x y' @inner.rsp\r\n");
    scratch_write("inner.rsp", "-DC");
    scratch_write("loop.rsp", "@loop.rsp");
    g_autofree char *here = g_get_current_dir();
    g_autofree char *kept = kept_of("cc @outer.rsp @loop.rsp @absent.rsp -DD", here);
    ck_assert_str_eq(kept, "-DA -DB=x y -DC -DD");
}

START_TEST(finds_the_c_library_beside_a_cross_compiler)
{
    scratch_write("kit/arm-none-eabi/include/stdio.h", "");
    g_autofree char *here = g_get_current_dir();
    g_autofree char *line = g_strdup_printf("'%s/kit/bin/arm-none-eabi-gcc'", here);
    g_autofree char *kept = kept_of(line, here);
    g_autofree char *wanted =
        g_strdup_printf("--target=arm-none-eabi -idirafter%s/kit/arm-none-eabi/include", here);
    ck_assert_str_eq(kept, wanted);
}

Suite *test_suite(void)
{
    TCase *tests = tcase_create("flags");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, keeps_what_affects_parsing, 0, G_N_ELEMENTS(keeps_what_affects_parsing_cases));
    tcase_add_test(tests, takes_the_language_from_the_command);
    tcase_add_test(tests, expands_response_files_but_not_for_ever);
    tcase_add_test(tests, finds_the_c_library_beside_a_cross_compiler);
    Suite *suite = suite_create("flags");
    suite_add_tcase(suite, tests);
    return suite;
}
