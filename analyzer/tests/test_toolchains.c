/* Commands of cross compilers, whose folders are mocked. No compiler is run. */
#include "support/scratch.h"
#include "support/suite.h"

#include <string.h>
#include <unistd.h>

static const char coroutine[] =
    "#define PAUSE() do { *at = __LINE__; return 0; case __LINE__:; } while (0)\n"
    "int step(int *at, int seen)\n{\n    int kept;\n    switch (*at) {\n    case 0:\n"
    "        kept = seen;\n        WORK;\n        PAUSE();\n        return kept;\n    }\n    return 0;\n}\n";

/* Only the mocks can be found on the PATH. */
static Outcome check(const char *file, const char *command, const char *head)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *text = g_strconcat(head, "\n#ifndef WORK\n#define WORK\n#endif\n", coroutine, NULL);
    g_autofree char *path = g_build_filename("app", file, NULL);
    scratch_write(path, text);
    g_autofree char *database =
        g_strdup_printf("[{\"directory\": \"%s/app\", \"file\": \"%s\", \"command\": \"%s -c %s\"}]", here,
                        file, command, file);
    scratch_write("app/compile_commands.json", database);
    g_autofree char *search_path = g_strdup_printf("PATH=%s/usr/bin", here);
    return RUN("env", search_path, COROLINT_PROGRAM, "--strict", "--verbose", "--format", "gcc", path);
}

/* The file must compile without an error, and its lost local must be found. */
static void assert_reads(const char *file, const char *command, const char *head)
{
    g_auto(Outcome) run = check(file, command, head);
    ck_assert_msg(run.status == 1 && strstr(run.out, "'kept' loses"), "exit %d\n%.1500s%.2000s", run.status,
                  run.out, run.err);
    ck_assert_msg(!strstr(run.err, "parsed for the host"), "%.3000s", run.err);
}

static void mock_c_library(const char *folder)
{
    const char *const files[][2] = {
        {"stdio.h", "#include <stddef.h>\n#define MOCK_LIBRARY 1\n"},
        {"stdlib.h", "#define MOCK_STDLIB 1\n"},
        {"stdint.h", "#pragma once\ntypedef __INT32_TYPE__ int32_t;\ntypedef signed char int_least8_t;\n"},
        {"stdatomic.h", "typedef _Atomic(int_least8_t) atomic_int_least8_t;\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i][0], NULL);
        scratch_write(path, files[i][1]);
    }
}

#define USES_MOCK "#include <stdio.h>\n#include <stdbool.h>\n#if !MOCK_LIBRARY\n#error the host's\n#endif\n"

/* A command, its compiler and that compiler's C library. */
static const char *const layouts[][3] = {
    {"avr-gcc -mmcu=atmega328p", "usr/bin/avr-gcc", "usr/lib/avr/include"},
    {"../kit/bin/avr-gcc -mmcu=atmega328p", "kit/bin/avr-gcc", "kit/avr/include"},
    {"/elsewhere/bin/arm-none-eabi-gcc.exe", "usr/bin/arm-none-eabi-gcc", "usr/arm-none-eabi/include"},
    {"xtensa-lx106-elf-gcc", "usr/bin/xtensa-lx106-elf-gcc", "usr/lib/xtensa-lx106-elf/include"},
    {"xtensa-esp32-elf-gcc", "usr/bin/xtensa-esp32-elf-gcc", "usr/xtensa-esp32-elf/sys-include"},
    {"xtensa-esp32s3-elf-gcc", "usr/bin/xtensa-esp32s3-elf-gcc", "usr/xtensa-esp-elf/include"},
    {"arm-zephyr-eabi-gcc --sysroot=../root", "usr/bin/arm-zephyr-eabi-gcc", "root/include"},
    {"aarch64-none-linux-gnu-gcc", "usr/bin/aarch64-none-linux-gnu-gcc",
     "usr/aarch64-none-linux-gnu/libc/usr/include"},
    {"clang --target=arm-none-eabi", "usr/bin/arm-none-eabi-gcc", "usr/lib/arm-none-eabi/include"},
    {"../ti/bin/armcl", "ti/bin/armcl", "ti/include"},
};

START_TEST(the_compilers_library_replaces_the_hosts)
{
    scratch_write(layouts[_i][1], "");
    mock_c_library(layouts[_i][2]);
    assert_reads("a.c", layouts[_i][0],
                 USES_MOCK "#if __has_include(<unistd.h>)\n#error the host's\n#endif\n");
}

START_TEST(a_linked_compiler_is_followed)
{
    scratch_write("kit/bin/avr-gcc", "");
    scratch_write("usr/bin/other", "");
    ck_assert_int_eq(symlink("../../kit/bin/avr-gcc", "usr/bin/avr-gcc"), 0);
    mock_c_library("kit/avr/include");
    assert_reads("a.c", "avr-gcc", USES_MOCK);
}

START_TEST(the_newest_cxx_library_serves_cxx_alone)
{
    scratch_write("usr/bin/arm-none-eabi-gcc", "");
    mock_c_library("usr/arm-none-eabi/include");
    scratch_write("usr/arm-none-eabi/include/c++/9.3.1/cstddef", "#error old\n");
    scratch_write("usr/arm-none-eabi/include/c++/12.2.1/cstddef",
                  "#include <bits/c++config.h>\n#include_next <stdlib.h>\n");
    scratch_write("usr/arm-none-eabi/include/c++/12.2.1/stdlib.h", "#error not for C\n");
    scratch_write("usr/arm-none-eabi/include/c++/12.2.1/arm-none-eabi/bits/c++config.h", "");
    assert_reads("a.cpp", "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb",
                 "#include <cstddef>\n#include <stdint.h>\nvoid put(int) {}\nvoid put(int32_t) {}\n"
                 "enum small { ONE };\nstatic_assert(__arm__ && MOCK_STDLIB && sizeof(small) == 1);");
    assert_reads("a.c", "arm-none-eabi-gcc", "#include <stdlib.h>");
}

START_TEST(atomics_work_as_in_gcc)
{
    scratch_write("usr/bin/arm-none-eabi-gcc", "");
    mock_c_library("usr/arm-none-eabi/include");
    const char *head =
        "#include <stdatomic.h>\nvolatile _Bool busy;\natomic_int_least8_t count;\n_Bool was;\n"
        "#define WORK atomic_store(&busy, 1); atomic_fetch_add(&count, atomic_load(&busy));"
        "atomic_compare_exchange_strong(&busy, &was, atomic_exchange(&busy, 0))";
    assert_reads("a.c", "arm-none-eabi-gcc -mcpu=cortex-m0", head);
    assert_reads("a.c", "cc", head);
}

START_TEST(assembly_that_only_gcc_accepts_costs_nothing)
{
    scratch_write("usr/bin/avr-gcc", "");
    mock_c_library("usr/avr/include");
    scratch_write("usr/avr/include/wdt.h",
                  "static inline void stop(void) { if (0) __asm__(\"\" : : \"I\"(64)); }\n");
    assert_reads("a.c", "avr-gcc", "#include <wdt.h>");
    assert_reads("a.c", "rx-elf-gcc",
                 "#define WORK __asm__(\"\" : \"=Q\"(seen)); __asm__(\"\" : : : \"acc\")");
}

/* A command whose compiler is not installed, and what must hold for it. */
static const char *const machines[][2] = {
    {"xtensa-esp32-elf-gcc -mlongcalls",
     "__XTENSA__ && sizeof(long) == 4 && _Alignof(long long) == 8 && (char)-1 > 0"},
    {"clang --target=xtensa-esp-elf -mcpu=esp32", "__XTENSA_WINDOWED_ABI__ && sizeof(long double) == 8"},
    {"rx-elf-gcc -mcpu=rx600", "__RX__ && sizeof(void *) == 4"},
    {"or1k-elf-gcc", "__or1k__ && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__"},
    {"rl78-elf-gcc", "__RL78__ && sizeof(int) == 2"},
    {"avr-gcc -mmcu=atmega99999", "__AVR_ATmega99999__ && sizeof(int) == 2"},
    {"armcl -mv7M4 --define=OWN=2", "__TI_COMPILER_VERSION__ && __TI_ARM_V7M4__ && OWN == 2"},
    {"cl430 -vmspx", "__TI_COMPILER_VERSION__ && __MSP430__"},
    {"iccarm --cpu Cortex-M4F -D__VER__=8", "__ICCARM__ && __VER__ == 8 && __ARM_ARCH_7EM__"},
    {"armcc --cpu=Cortex-M3", "__CC_ARM"},
    {"armclang --target=arm-arm-none-eabi -mcpu=cortex-m3", "__ARMCC_VERSION > 6000000 && __GNUC__"},
    {"C51 DEFINE(OWN)", "__C51__ && OWN && sizeof(int) == 2"},
    {"sdcc -mmcs51", "__SDCC_mcs51 && sizeof(int) == 2"},
    {"xc8-cc -mcpu=18F4550", "__XC8 && _PIC18 && _18F4550"},
    {"xc16-gcc -mcpu=24FJ64GA002", "__XC16 && __PIC24F__ && sizeof(int) == 2"},
    {"xc32-gcc -mprocessor=32MX250F128B", "__XC32 && __PIC32MX__ && __mips__"},
};

START_TEST(a_machine_keeps_its_macros_and_sizes)
{
    g_autofree char *head = g_strdup_printf(
        "#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
        "#if defined __x86_64__ || defined __i386__ || defined __linux__ || defined __arc__\n#error the substitute's\n#endif\n"
        "#if (defined __ICCARM__ || defined __SDCC) && (defined __GNUC__ || defined __clang__ || defined __AVR__)\n#error\n#endif\n"
        "_Static_assert(sizeof(uint32_t) == 4 && %s, \"\");",
        machines[_i][1]);
    assert_reads("a.c", machines[_i][0], head);
}

START_TEST(a_target_in_the_config_counts_like_a_compilers)
{
    scratch_write("app/inc/own.h", "_Static_assert(__XTENSA__ && sizeof(long) == 4, \"\");\n");
    scratch_write("app/.corolint.yaml", "flags: --target=xtensa-esp32-elf -I.\\inc\n");
    assert_reads("a.c", "cc", "#include <stdio.h>\n#include <own.h>");
}

Suite *test_suite(void)
{
    TCase *tests = tcase_create("toolchains");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, the_compilers_library_replaces_the_hosts, 0, G_N_ELEMENTS(layouts));
    tcase_add_test(tests, a_linked_compiler_is_followed);
    tcase_add_test(tests, the_newest_cxx_library_serves_cxx_alone);
    tcase_add_test(tests, atomics_work_as_in_gcc);
    tcase_add_test(tests, assembly_that_only_gcc_accepts_costs_nothing);
    tcase_add_loop_test(tests, a_machine_keeps_its_macros_and_sizes, 0, G_N_ELEMENTS(machines));
    tcase_add_test(tests, a_target_in_the_config_counts_like_a_compilers);
    Suite *suite = suite_create("toolchains");
    suite_add_tcase(suite, tests);
    return suite;
}
