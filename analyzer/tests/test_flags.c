/* Which parts of a compiler's command line are kept. */
#include "project/arguments.h"
#include "support/scratch.h"
#include "support/suite.h"

#include <string.h>

static struct flags *flags_of(const char *line, const char *folder)
{
    g_auto(GStrv) command = split_command_line(line);
    ck_assert_ptr_nonnull(command);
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
    {"cc -I.\\inc -isystem ..\\sdk -include ..\\all.h -DA=\\\"a\\\\n\\\"",
     "-I/p/b/inc -isystem/p/sdk -include../all.h -DA=\"a\\n\""},
    {"cc --include_path=a --define=A=1 --undefine B --preinclude p.h", "-I/p/b/a -DA=1 -UB -includep.h"},
    {"cc --include-directory-after=a --includes", ""},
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

/* A command, and parts of what is kept of it. */
static const char *const compilers[][4] = {
    {"none-such-eabi-gcc -mcpu=cortex-m4 -mthumb", "-mcpu=cortex-m4 -mthumb --target=none-such-eabi"},
    {"ccache /absent/bin/riscv32-unknown-elf-g++-13.2", "--target=riscv32-unknown-elf"},
    {"env LANG=C sccache /absent/bin/avr-gcc.exe -mmcu=avr128da28", "--target=avr", "-D__AVR_AVR128DA28__"},
    {"/absent/bin/avr-gcc -target msp430", "--target=msp430"},
    {"riscv-none-embed-gcc -march=rv32imac", "-march=rv32imac --target=riscv32-unknown-elf"},
    {"armcl -mv7M4 -i inc -dA -u B --cmd_file=more.txt --c99",
     "-mcpu=cortex-m4 -I/p/b/inc -DA -UB -std=gnu99"},
    {"C:\\IAR\\bin\\ICCARM.EXE --cpu=Cortex-M0+ -I .\\inc -e -mx",
     "-mcpu=cortex-m0plus -I/p/b/inc --target=arm-"},
    {"armcc --cpu Cortex-M4.fp.sp -Ia,b -J c --preinclude=p.h",
     "-mcpu=cortex-m4 -I/p/b/a -I/p/b/b -isystem/p/b/c -includep.h"},
    {"C51 a.c 'INCDIR(.\\a;..\\b)' define (A, B=2) DEBUG", "-I/p/b/a -I/p/b -DA -DB=2"},
    {"sdcc -mstm8 --model-large --include p.h", "-D__SDCC_stm8", "-D__SDCC_MODEL_LARGE -includep.h"},
    {"xc8-cc -mcpu=ATmega4809", "--target=avr -mmcu=atmega4809", "-D__AVR_ATmega4809__"},
    {"xc16-gcc -mcpu=33CK256MP508", "-D__dsPIC33CK256MP508__ -D__dsPIC33C__"},
};

START_TEST(reads_each_compilers_command)
{
    g_autofree char *kept = kept_of(compilers[_i][0], "/p/b");
    for (const char *const *part = compilers[_i] + 1; *part; part++)
        ASSERT_CONTAINS(kept, *part);
}

Suite *test_suite(void)
{
    TCase *tests = tcase_create("flags");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, keeps_what_affects_parsing, 0, G_N_ELEMENTS(keeps_what_affects_parsing_cases));
    tcase_add_test(tests, takes_the_language_from_the_command);
    tcase_add_test(tests, expands_response_files_but_not_for_ever);
    tcase_add_loop_test(tests, reads_each_compilers_command, 0, G_N_ELEMENTS(compilers));
    Suite *suite = suite_create("flags");
    suite_add_tcase(suite, tests);
    return suite;
}
