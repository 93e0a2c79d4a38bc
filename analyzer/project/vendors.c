#include "project/vendors.h"

#include <string.h>

enum form {
    FORM_SWITCH,
    FORM_VALUE,   /* joined, after `=`, or next */
    FORM_LIST,    /* the same, with commas between several values */
    FORM_CONTROL, /* NAME(one, two), in any letter case */
};

/* Of two that fit an argument, the earlier is taken. */
struct spelling {
    const char *name;
    enum form form;
    const char *gcc;
};

static const struct spelling ti_spellings[] = {
    {"-i", FORM_VALUE, "-I"},
    {"-d", FORM_VALUE, "-D"},
    {"-u", FORM_VALUE, "-U"},
    {"-I", FORM_VALUE, "-I"},
    {"-D", FORM_VALUE, "-D"},
    {"-@", FORM_VALUE, "@"},
    {"--cmd_file", FORM_VALUE, "@"},
    {"-mv", FORM_VALUE, DEVICE_OPTION},
    {"--silicon_version", FORM_VALUE, DEVICE_OPTION},
    {"--c99", FORM_SWITCH, "-std=gnu99"},
    {"--c11", FORM_SWITCH, "-std=gnu11"},
    {"--c++03", FORM_SWITCH, "-std=gnu++03"},
    {"--c++14", FORM_SWITCH, "-std=gnu++14"},
    {"--cpp_default", FORM_SWITCH, "-xc++"},
    {"--gcc", FORM_SWITCH, "-fgnuc-version=4.2.1"},
    {0},
};

static const struct spelling iar_spellings[] = {
    {"--system_include_dir", FORM_VALUE, "-isystem"},
    {"-f", FORM_VALUE, "@"},
    {"--f", FORM_VALUE, "@"},
    {"--cpu", FORM_VALUE, DEVICE_OPTION},
    {"--c++", FORM_SWITCH, "-xc++"},
    {"--ec++", FORM_SWITCH, "-xc++"},
    {"--eec++", FORM_SWITCH, "-xc++"},
    {"--char_is_signed", FORM_SWITCH, "-fsigned-char"},
    {"--char_is_unsigned", FORM_SWITCH, "-funsigned-char"},
    {"--endian=big", FORM_SWITCH, "-mbig-endian"},
    {"--no_exceptions", FORM_SWITCH, "-fno-exceptions"},
    {"--no_rtti", FORM_SWITCH, "-fno-rtti"},
    {0},
};

static const struct spelling armcc_spellings[] = {
    {"-I", FORM_LIST, "-I"},
    {"-J", FORM_LIST, "-isystem"},
    {"--via", FORM_VALUE, "@"},
    {"--cpu", FORM_VALUE, DEVICE_OPTION},
    {"--c99", FORM_SWITCH, "-std=gnu99"},
    {"--cpp", FORM_SWITCH, "-xc++"},
    {"--cpp11", FORM_SWITCH, "-xc++"},
    {"--gnu", FORM_SWITCH, "-fgnuc-version=4.7.0"},
    {"--signed_chars", FORM_SWITCH, "-fsigned-char"},
    {"--enum_is_int", FORM_SWITCH, "-fno-short-enums"},
    {"--bigend", FORM_SWITCH, "-mbig-endian"},
    {0},
};

static const struct spelling keil_spellings[] = {
    {"INCDIR", FORM_CONTROL, "-I"},
    {"ID", FORM_CONTROL, "-I"},
    {"DEFINE", FORM_CONTROL, "-D"},
    {"DF", FORM_CONTROL, "-D"},
    {0},
};

static const struct spelling sdcc_spellings[] = {
    {"-m", FORM_VALUE, DEVICE_OPTION},
    {"--include", FORM_VALUE, "-include"},
    {"--model-medium", FORM_SWITCH, "-D__SDCC_MODEL_MEDIUM"},
    {"--model-large", FORM_SWITCH, "-D__SDCC_MODEL_LARGE"},
    {"--model-huge", FORM_SWITCH, "-D__SDCC_MODEL_HUGE"},
    {"--model-small", FORM_SWITCH, "-D__SDCC_MODEL_SMALL"},
    {"--stack-auto", FORM_SWITCH, "-D__SDCC_STACK_AUTO"},
    {"--std-c99", FORM_SWITCH, "-std=gnu99"},
    {"--std-sdcc99", FORM_SWITCH, "-std=gnu99"},
    {"--std-c2x", FORM_SWITCH, "-std=gnu23"},
    {"--std-c23", FORM_SWITCH, "-std=gnu23"},
    {"--std-sdcc2x", FORM_SWITCH, "-std=gnu23"},
    {"--std-sdcc23", FORM_SWITCH, "-std=gnu23"},
    {"--fsigned-char", FORM_SWITCH, "-fsigned-char"},
    {0},
};

static const struct spelling microchip_spellings[] = {
    {"-mcpu", FORM_VALUE, DEVICE_OPTION},
    {"-mprocessor", FORM_VALUE, DEVICE_OPTION},
    {"--chip", FORM_VALUE, DEVICE_OPTION},
    {"--CHIP", FORM_VALUE, DEVICE_OPTION},
    {0},
};

/* Cortex-M4.fp.sp, Cortex-M4F and Cortex-M0+ */
static char *arm_core_flags(const char *device)
{
    g_autofree char *core = g_ascii_strdown(device, (gssize)strcspn(device, ".+"));
    if (g_str_has_suffix(core, "f"))
        core[strlen(core) - 1] = '\0';
    return g_strdup_printf("-mcpu=%s%s", core, g_str_has_suffix(device, "+") ? "plus" : "");
}

/* 7M4 */
static char *ti_arm_flags(const char *device)
{
    g_autofree char *version = g_ascii_strup(device, -1);
    g_autofree char *core = g_ascii_strdown(device + 1, -1);
    if (!g_ascii_isalpha(core[0]) || !g_ascii_isdigit(core[1]))
        return g_strdup_printf("-D__TI_ARM_V%s__", version);
    return g_strdup_printf("-D__TI_ARM_V%s__ -mcpu=cortex-%s", version, core);
}

static char *iar_avr_flags(const char *device)
{
    g_autofree char *model = g_ascii_strup(device + 1, -1);
    return g_strdup_printf("-D__AT%s%s__", device[0] == 'm' ? "mega" : "", model);
}

static char *sdcc_port_flags(const char *device)
{
    return g_strdup_printf("-U__SDCC_mcs51 -D__SDCC_%s", device);
}

/* The model without the name of the product line: 18F4550 for pic18f4550. */
static char *pic_model(const char *device)
{
    g_autofree char *upper = g_ascii_strup(device, -1);
    const char *line = strstr(upper, "PIC");
    return g_strdup(line ? line + strlen("PIC") : upper);
}

static char *xc8_flags(const char *device)
{
    if (g_ascii_strncasecmp(device, "a", 1) == 0) {
        g_autofree char *lower = g_ascii_strdown(device, -1);
        return g_strdup_printf("--target=avr -mmcu=%s -fgnuc-version=4.2.1", lower);
    }
    g_autofree char *model = pic_model(device);
    return g_strdup_printf("-D_%s -D__%s -D__%s__ -D%s", model, model, model,
                           g_str_has_prefix(model, "18") ? "_PIC18" : "_PIC14");
}

static char *xc16_flags(const char *device)
{
    g_autofree char *model = pic_model(device);
    const char *line = g_str_has_prefix(model, "24") ? "PIC" : "dsPIC";
    return g_strdup_printf("-D__%s%s__ -D__%s%.3s__", line, model, line, model);
}

static char *xc32_flags(const char *device)
{
    g_autofree char *model = pic_model(device);
    if (g_str_has_prefix(model, "32M"))
        return g_strdup_printf("-D__%s__ -D__PIC%.4s__ -D__PIC%.4s -D__PIC32__", model, model, model);
    const char *line = g_str_has_prefix(model, "32") ? "PIC" : "";
    return g_strdup_printf("--target=arm-none-eabi -mcpu=cortex-m4 -D__%s%s__ -D__%s__", line, model,
                           model + (g_str_has_prefix(model, "AT") ? 2 : 0));
}

/* The versions are those of recent releases: a database does not say which is installed. */
#define TI "-D__TI_COMPILER_VERSION__=20002007 "
#define IAR "-D__IAR_SYSTEMS_ICC__=9 -D__VER__=9040001 -funsigned-char "

static const struct vendor vendors[] = {
    {"armcl cl470", "arm-none-eabi", TI "-D__TI_ARM__ -D__TMS470__ -D__TI_EABI__ -fshort-enums", ti_spellings,
     ti_arm_flags, "include", false},
    {"cl430", "msp430", TI, ti_spellings, NULL, "include", false},
    {"cl2000", "c28x", TI "-D__TMS320C2000__ -D__TMS320C28XX__", ti_spellings, NULL, "include", false},
    {"cl6x", "tic6x", TI, ti_spellings, NULL, "include", false},
    {"clpru", "pru", TI, ti_spellings, NULL, "include", false},
    {"tiarmclang", "arm-none-eabi", "-D__ti__ -D__ti_version__=30200 -fshort-enums", NULL, NULL, "include/c",
     true},
    {"iccarm", "arm-none-eabi", IAR "-D__ICCARM__ -fshort-enums", iar_spellings, arm_core_flags, "inc",
     false},
    {"iccavr", "avr", IAR "-D__ICCAVR__", iar_spellings, iar_avr_flags, "inc", false},
    {"icc430", "msp430", IAR "-D__ICC430__", iar_spellings, NULL, "inc", false},
    {"icc8051", "mcs51", IAR "-D__ICC8051__", iar_spellings, NULL, "inc", false},
    {"iccstm8", "stm8", IAR "-D__ICCSTM8__", iar_spellings, NULL, "inc", false},
    {"iccrl78", "rl78", IAR "-D__ICCRL78__", iar_spellings, NULL, "inc", false},
    {"iccrx", "rx", IAR "-D__ICCRX__", iar_spellings, NULL, "inc", false},
    {"iccrh850", "v850", IAR "-D__ICCRH850__", iar_spellings, NULL, "inc", false},
    {"iccriscv", "riscv32-unknown-elf", IAR "-D__ICCRISCV__", iar_spellings, NULL, "inc", false},
    {"armcc", "arm-none-eabi", "-D__CC_ARM -D__ARMCC_VERSION=5060960 -fshort-enums", armcc_spellings,
     arm_core_flags, "include", false},
    {"armclang", "arm-none-eabi", "-D__ARMCC_VERSION=6190004 -D__ARMCOMPILER_VERSION=6190004", NULL, NULL,
     "include", true},
    {"c51", "mcs51", "-D__KEIL__ -D__C51__=960", keil_spellings, NULL, "INC", false},
    {"cx51", "mcs51", "-D__KEIL__ -D__C51__=960 -D__CX51__=960", keil_spellings, NULL, "INC", false},
    {"c251", "mcs51", "-D__KEIL__ -D__C251__=560", keil_spellings, NULL, "INC", false},
    {"c166", "c166", "-D__KEIL__ -D__C166__=757", keil_spellings, NULL, "INC", false},
    {"sdcc", "mcs51",
     "-D__SDCC=4_2_0 -DSDCC=420 -D__SDCC_VERSION_MAJOR=4 -D__SDCC_VERSION_MINOR=2 "
     "-D__SDCC_VERSION_PATCH=0 -D__SDCC_mcs51 -funsigned-char",
     sdcc_spellings, sdcc_port_flags, "share/sdcc/include/mcs51 share/sdcc/include include/mcs51", false},
    {"xc8 xc8-cc picc picc18", "pic8",
     "-D__XC -D__XC8 -D__XC8__ -D__XC8_VERSION=2460 -DHI_TECH_C -funsigned-char", microchip_spellings,
     xc8_flags, "pic/include pic/include/proc avr/avr/include", false},
    {"xc16-gcc xc-dsc-gcc pic30-gcc", "pic30",
     "-D__XC -D__XC__ -D__XC16 -D__XC16__ -D__XC16_VERSION__=2100 -D__C30 -D__C30__", microchip_spellings,
     xc16_flags,
     "include support/generic/h support/PIC24F/h support/PIC24E/h support/PIC24H/h "
     "support/dsPIC30F/h support/dsPIC33C/h support/dsPIC33E/h support/dsPIC33F/h",
     true},
    {"xc32-gcc xc32-g++ pic32-gcc", "mipsel-unknown-elf",
     "-D__XC -D__XC__ -D__XC32 -D__XC32__ -D__XC32_VERSION=4350 -D__C32__", microchip_spellings, xc32_flags,
     "pic32mx/include pic32m/include", true},
};

const struct vendor *vendor_of(const char *name)
{
    for (const struct vendor *vendor = vendors; vendor < vendors + G_N_ELEMENTS(vendors); vendor++) {
        g_auto(GStrv) programs = g_strsplit(vendor->programs, " ", -1);
        if (g_strv_contains((const char *const *)programs, name))
            return vendor;
    }
    return NULL;
}

/* A shell parts `DEFINE (A, B)` at its spaces. */
static char *control_value(const char *name, const char *argument, const char *const **rest)
{
    if (g_ascii_strncasecmp(argument, name, strlen(name)) != 0)
        return NULL;
    const char *after = argument + strlen(name);
    if (!*after && **rest && ***rest == '(')
        after = *(*rest)++;
    if (*after != '(')
        return NULL;
    GString *value = g_string_new(after + 1);
    while (!g_str_has_suffix(value->str, ")") && **rest)
        g_string_append_printf(value, " %s", *(*rest)++);
    return g_string_free(g_string_truncate(value, value->len - g_str_has_suffix(value->str, ")")), FALSE);
}

static char *value_of(const struct spelling *spelling, const char *argument, const char *const **rest)
{
    if (spelling->form == FORM_CONTROL)
        return control_value(spelling->name, argument, rest);
    if (!g_str_has_prefix(argument, spelling->name))
        return NULL;
    const char *after = argument + strlen(spelling->name);
    if (spelling->form == FORM_SWITCH)
        return *after ? NULL : g_strdup("");
    if (!*after)
        return **rest ? g_strdup(*(*rest)++) : NULL;
    if (*after == '=')
        return g_strdup(after + 1);
    return spelling->name[1] == '-' ? NULL : g_strdup(after);
}

GStrv vendor_translate(const struct vendor *vendor, const char *argument, const char *const **rest)
{
    for (const struct spelling *spelling = vendor->spellings; spelling && spelling->name; spelling++) {
        g_autofree char *value = value_of(spelling, argument, rest);
        if (!value)
            continue;
        g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
        if (spelling->form == FORM_SWITCH)
            g_strv_builder_add(arguments, spelling->gcc);
        g_auto(GStrv) values = g_strsplit_set(value, ",;", spelling->form == FORM_VALUE ? 1 : -1);
        for (char **one = values; *one; one++) {
            g_autofree char *translated = g_strconcat(spelling->gcc, g_strstrip(*one), NULL);
            if (**one)
                g_strv_builder_add(arguments, translated);
        }
        return g_strv_builder_end(arguments);
    }
    return NULL;
}
