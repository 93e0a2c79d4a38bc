#include "front/clang/standard_names.h"

#include <string.h>

struct meaning {
    const char *name, *text;
};

/* They are declared one by one: a whole header would clash with those that the project declares itself. */
static const struct meaning standard_types[] = {
    {"bool", "_Bool"},
    {"size_t", "__SIZE_TYPE__"},
    {"ptrdiff_t", "__PTRDIFF_TYPE__"},
    {"wchar_t", "__WCHAR_TYPE__"},
    {"va_list", "__builtin_va_list"},
};

static const struct meaning standard_macros[] = {
    {"NULL", "0"},
    {"true", "1"},
    {"false", "0"},
    {"TRUE", "1"},
    {"FALSE", "0"},
    {"offsetof", "__builtin_offsetof"},
    {"va_start", "__builtin_va_start"},
    {"va_arg", "__builtin_va_arg"},
    {"va_end", "__builtin_va_end"},
};

/* Keil and SDCC, with and without underscores. A register changes by itself. */
static const struct meaning vendor_types[] = {
    {"bit", "unsigned char"},
    {"sbit", "volatile unsigned char"},
    {"sfr", "volatile unsigned char"},
    {"sfr16", "volatile unsigned short"},
    {"sfr32", "volatile unsigned long"},
};

static const char *text_for(const struct meaning *meanings, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (g_str_equal(meanings[i].name, name))
            return meanings[i].text;
    }
    return NULL;
}

/* The compiler has a macro for each type of <stdint.h>: __UINT8_TYPE__ for uint8_t. */
static char *integer_type_macro(const char *name)
{
    const char *rest = name + (name[0] == 'u');
    if (!g_str_has_prefix(rest, "int"))
        return NULL;
    rest += strlen("int");
    static const char *const widths[] = {"8_t", "16_t", "32_t", "64_t", NULL};
    bool is_integer = g_str_equal(rest, "ptr_t") || g_str_equal(rest, "max_t") ||
                      g_strv_contains(widths, rest) ||
                      (g_str_has_prefix(rest, "_fast") && g_strv_contains(widths, rest + strlen("_fast"))) ||
                      (g_str_has_prefix(rest, "_least") && g_strv_contains(widths, rest + strlen("_least")));
    if (!is_integer)
        return NULL;
    g_autofree char *upper = g_ascii_strup(name, (gssize)(strlen(name) - strlen("_t")));
    return g_strdup_printf("__%s_TYPE__", upper);
}

bool is_standard_type(const char *name)
{
    g_autofree char *integer = integer_type_macro(name);
    return integer || text_for(standard_types, G_N_ELEMENTS(standard_types), name);
}

bool is_standard_macro(const char *name)
{
    return text_for(standard_macros, G_N_ELEMENTS(standard_macros), name) != NULL;
}

bool write_standard_name(GString *header, const char *name, bool is_used_as_type)
{
    g_autofree char *integer = integer_type_macro(name);
    const char *type = integer ? integer : text_for(standard_types, G_N_ELEMENTS(standard_types), name);
    if (!type && is_used_as_type)
        type = text_for(vendor_types, G_N_ELEMENTS(vendor_types), name + strspn(name, "_"));
    const char *macro = text_for(standard_macros, G_N_ELEMENTS(standard_macros), name);
    if (type)
        g_string_append_printf(header, "typedef %s %s;\n", type, name);
    else if (macro)
        g_string_append_printf(header, "#define %s %s\n", name, macro);
    return type || macro;
}

bool is_vendor_keyword(const char *name)
{
    /* Each may have underscores before and after it. */
    static const char *const keywords[] = {"at",        "bank0",      "bank1",         "bank2",
                                           "bank3",     "banked",     "bdata",         "code",
                                           "compact",   "cregister",  "critical",      "data",
                                           "eeprom",    "far",        "flash",         "huge",
                                           "idata",     "interrupt",  "ioport",        "irq",
                                           "large",     "monitor",    "naked",         "near",
                                           "no_init",   "noinit",     "nonbanked",     "packed",
                                           "pdata",     "persistent", "priority",      "ramfunc",
                                           "reentrant", "rom",        "root",          "saddr",
                                           "small",     "task",       "tiny",          "using",
                                           "weak",      "xdata",      "high_priority", "low_priority",
                                           "ISR",       "PROGMEM",    "EEMEM",         NULL};
    const char *begin = name + strspn(name, "_");
    size_t length = strlen(begin);
    while (length > 0 && begin[length - 1] == '_')
        length--;
    for (const char *const *keyword = keywords; *keyword; keyword++) {
        if (strlen(*keyword) == length && strncmp(*keyword, begin, length) == 0)
            return true;
    }
    return false;
}
