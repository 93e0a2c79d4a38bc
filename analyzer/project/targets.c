#include "project/targets.h"

#include <glib.h>
#include <string.h>

/* Rare targets are chosen for 32 bits: they have few macros, and refuse no vendor's attribute. */
#define LIKE_16_BITS "avr", "-U__AVR__ -U__AVR -UAVR -U__AVR_ARCH__ -U__flash"
#define LIKE_32_BITS "arc-unknown-elf", "-U__arc__"
#define LIKE_32_BITS_BIG_ENDIAN "lanai-unknown-elf", "-U__lanai__"
/* Its assembly has the constraint "a", which Xtensa's headers use. */
#define LIKE_XTENSA \
    "i386-unknown-elf", \
        "-U__i386__ -U__i386 -Ui386 -march=i486 -malign-double -mlong-double-64 -funsigned-char -fshort-wchar"
#define XTENSA "-D__XTENSA__ -D__xtensa__ -D__XTENSA_EL__ "

/* Of two that fit, the earlier is taken. */
static const struct foreign_target foreign_targets[] = {
    {"xtensa-lx106", LIKE_XTENSA, XTENSA "-D__XTENSA_CALL0_ABI__ -D__XTENSA_SOFT_FLOAT__"},
    {"xtensa", LIKE_XTENSA, XTENSA "-D__XTENSA_WINDOWED_ABI__"},
    {"riscv", "riscv32-unknown-elf", "", ""},
    {"microblazeel", LIKE_32_BITS, "-D__MICROBLAZE__ -D__microblaze__ -D__MICROBLAZEEL__"},
    {"microblaze mb", LIKE_32_BITS_BIG_ENDIAN, "-D__MICROBLAZE__ -D__microblaze__"},
    {"or1k", LIKE_32_BITS_BIG_ENDIAN, "-D__OR1K__ -D__or1k__"},
    {"lm32", LIKE_32_BITS_BIG_ENDIAN, "-D__lm32__"},
    {"avr32", LIKE_32_BITS_BIG_ENDIAN, "-D__AVR32__ -D__avr32__"},
    {"nios2", LIKE_32_BITS, "-D__NIOS2__ -D__nios2__ -D__nios2_little_endian__"},
    {"nds32le nds32", LIKE_32_BITS, "-D__NDS32__ -D__nds32__ -D__NDS32_EL__"},
    {"tricore", LIKE_32_BITS, "-D__TRICORE__ -D__tricore__"},
    {"bfin", LIKE_32_BITS, "-D__BFIN__ -D__bfin__"},
    {"sh", LIKE_32_BITS_BIG_ENDIAN, "-D__sh__"},
    {"sh4", LIKE_32_BITS, "-D__sh__ -D__SH4__"},
    {"rx", LIKE_32_BITS, "-D__RX__ -D__RX_LITTLE_ENDIAN__"},
    {"v850 v850e", LIKE_32_BITS, "-D__v850__"},
    {"tic6x c6x", LIKE_32_BITS, "-D__TMS320C6X__ -D_TMS320C6X"},
    {"pru", LIKE_32_BITS, "-D__PRU__"},
    {"rl78", LIKE_16_BITS, "-D__RL78__"},
    {"h8300", LIKE_16_BITS, "-D__H8300__"},
    {"m32c", LIKE_16_BITS, "-D__m32c__"},
    {"m6811 m68hc11", LIKE_16_BITS, "-D__mc68hc1x__"},
    {"mcs51 stm8 pic8 pic30 c166 c28x", LIKE_16_BITS, ""},
};

static bool begins_triple(const char *target, const char *name)
{
    return g_str_has_prefix(target, name) && (target[strlen(name)] == '-' || !target[strlen(name)]);
}

const struct foreign_target *foreign_target_of(const char *target)
{
    for (size_t i = 0; i < G_N_ELEMENTS(foreign_targets); i++) {
        g_auto(GStrv) names = g_strsplit(foreign_targets[i].names, " ", -1);
        for (char **name = names; *name; name++) {
            if (begins_triple(target, *name))
                return &foreign_targets[i];
        }
    }
    return NULL;
}

bool has_16_bit_int(const char *target)
{
    return begins_triple(target, "avr") || begins_triple(target, "msp430");
}

bool is_bare_metal(const char *target)
{
    return !strstr(target, "linux") &&
           (g_str_has_suffix(target, "-elf") || strstr(target, "-eabi") || strstr(target, "-none") ||
            has_16_bit_int(target) || foreign_target_of(target));
}

/* C++ code overloads on both `int` and `int32_t`. */
#define LONG_INT32 \
    "-D__INT32_TYPE__=long '-D__UINT32_TYPE__=unsigned long' -D__INT_LEAST32_TYPE__=long '-D__UINT_LEAST32_TYPE__=unsigned long'"

const char *gcc_type_flags(const char *target)
{
    if (g_str_equal(target, "arm-none-eabi"))
        return LONG_INT32 " -fshort-enums";
    return (begins_triple(target, "riscv32") || begins_triple(target, "riscv")) && is_bare_metal(target) &&
                   !strstr(target, "-esp-")
               ? LONG_INT32
               : "";
}

char *chip_macro(const char *chip)
{
    g_autofree char *upper = g_ascii_strup(chip, -1);
    if (!g_str_has_prefix(upper, "AT") && !g_str_has_prefix(upper, "AVR"))
        return g_strdup_printf("__%s__", upper);
    GString *macro = g_string_new(NULL);
    g_string_printf(macro, "__AVR_%s__", upper);
    g_string_replace(macro, "ATMEGA", "ATmega", 1);
    g_string_replace(macro, "ATXMEGA", "ATxmega", 1);
    g_string_replace(macro, "ATTINY", "ATtiny", 1);
    return g_string_free(macro, FALSE);
}
