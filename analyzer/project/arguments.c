#include "project/arguments.h"

#include "base/prefix.h"
#include "project/toolchain.h"

#include <string.h>

enum { RESPONSE_FILE_DEPTH = 8 };

enum value_kind {
    VALUE_TEXT,
    VALUE_PATH,
    VALUE_HEADER, /* a path, or else a name to look for on the include path */
    VALUE_LANGUAGE,
    VALUE_UNUSED,
};

/* An option whose value is joined to it or follows it. Longer names stand before their prefixes. */
static const struct option {
    const char *name;
    enum value_kind kind;
    const char *spelling;
} options[] = {
    {"-D", VALUE_TEXT, "-D"},
    {"-U", VALUE_TEXT, "-U"},
    {"-I", VALUE_PATH, "-I"},
    {"--define-macro", VALUE_TEXT, "-D"},
    {"--include-directory", VALUE_PATH, "-I"},
    {"--undefine-macro", VALUE_TEXT, "-U"},
    /* Those of TI, IAR and Keil that mean nothing else to another compiler. */
    {"--define", VALUE_TEXT, "-D"},
    {"--undefine", VALUE_TEXT, "-U"},
    {"--include_path", VALUE_PATH, "-I"},
    {"--preinclude", VALUE_HEADER, "-include"},
    {"-iquote", VALUE_PATH, "-iquote"},
    {"-isystem", VALUE_PATH, "-isystem"},
    {"-cxx-isystem", VALUE_PATH, "-cxx-isystem"},
    {"-imsvc", VALUE_PATH, "-isystem"},
    {"-idirafter", VALUE_PATH, "-idirafter"},
    {"-iprefix", VALUE_TEXT, "-iprefix"},
    {"-iwithprefixbefore", VALUE_TEXT, "-iwithprefixbefore"},
    {"-iwithprefix", VALUE_TEXT, "-iwithprefix"},
    {"-iframework", VALUE_PATH, "-iframework"},
    {"-F", VALUE_PATH, "-F"},
    {"-isysroot", VALUE_PATH, "--sysroot="},
    {"--sysroot", VALUE_PATH, "--sysroot="},
    {"--gcc-toolchain", VALUE_PATH, "--gcc-toolchain="},
    {"-resource-dir", VALUE_PATH, "-resource-dir="},
    {"-include-pch", VALUE_UNUSED, NULL},
    {"-include", VALUE_HEADER, "-include"},
    {"--include", VALUE_HEADER, "-include"},
    {"-imacros", VALUE_HEADER, "-imacros"},
    {"--imacros", VALUE_HEADER, "-imacros"},
    {"--target", VALUE_TEXT, "--target="},
    {"-target", VALUE_TEXT, "--target="},
    {"--std", VALUE_TEXT, "-std="},
    {"-x", VALUE_LANGUAGE, NULL},
    {"-o", VALUE_UNUSED, NULL},
    {"-MF", VALUE_UNUSED, NULL},
    {"-MT", VALUE_UNUSED, NULL},
    {"-MQ", VALUE_UNUSED, NULL},
    {"-MJ", VALUE_UNUSED, NULL},
    {"-Xlinker", VALUE_UNUSED, NULL},
    {"-Xassembler", VALUE_UNUSED, NULL},
    {"-mllvm", VALUE_UNUSED, NULL},
};

/* Each changes the language or a predefined macro. */
static const char *const plain_flags[] = {"-ansi", "-pthread", "-undef", "-trigraphs", "-nostdinc++", NULL};
static const char *const plain_prefixes[] = {"-std=",
                                             "-stdlib=",
                                             "-fms-compatibility-version=",
                                             "-fgnuc-version=",
                                             "-fbracket-depth=",
                                             "-ftemplate-depth",
                                             "-fconstexpr-depth=",
                                             NULL};
static const char *const features[] = {"asm",
                                       "blocks",
                                       "borland-extensions",
                                       "char8_t",
                                       "coroutines",
                                       "cxx-exceptions",
                                       "declspec",
                                       "dollars-in-identifiers",
                                       "exceptions",
                                       "fixed-point",
                                       "freestanding",
                                       "gnu-keywords",
                                       "gnu89-inline",
                                       "hosted",
                                       "ms-compatibility",
                                       "ms-extensions",
                                       "operator-names",
                                       "access-control",
                                       "rtti",
                                       "short-enums",
                                       "short-wchar",
                                       "signed-char",
                                       "sized-deallocation",
                                       "unsigned-char",
                                       NULL};
static const char *const machine_prefixes[] = {
    "-m16",           "-m32",      "-m64",      "-mx32",        "-march=",
    "-mcpu=",         "-mmcu=",    "-mabi=",    "-mfpu=",       "-mfloat-abi=",
    "-mthumb",        "-marm",     "-mcmse",    "-mbig-endian", "-mlittle-endian",
    "-msse",          "-mssse",    "-mavx",     "-mfma",        "-mbmi",
    "-maes",          "-mpclmul",  "-mpopcnt",  "-msha",        "-mf16c",
    "-maltivec",      "-msimd128", "-nostdinc", "-nostdlibinc", "-malign-double",
    "-mlong-double-", NULL};

struct reading {
    struct flags *flags;
    const char *folder;
    bool takes_slashes;          /* Microsoft's compiler also writes its options as /I and /D */
    const struct vendor *vendor; /* may be NULL */
    char **device;
    unsigned depth;
};

static void read_arguments(struct reading reading, const char *const *arguments);

static bool affects_parsing(const char *flag)
{
    if (g_str_has_prefix(flag, "-f") &&
        g_strv_contains(features, flag + strlen(g_str_has_prefix(flag, "-fno-") ? "-fno-" : "-f")))
        return true;
    return g_strv_contains(plain_flags, flag) || has_any_prefix(flag, plain_prefixes) ||
           has_any_prefix(flag, machine_prefixes);
}

static enum dialect dialect_named(const char *name)
{
    if (g_str_has_prefix(name, "c++"))
        return DIALECT_CXX;
    return g_str_equal(name, "c") || g_str_equal(name, "c-header") ? DIALECT_C : DIALECT_UNKNOWN;
}

static char *resolve_value(struct reading reading, enum value_kind kind, const char *spelled)
{
    g_autofree char *value = g_strdelimit(g_strdup(spelled), kind == VALUE_TEXT ? "" : "\\", '/');
    /* A path that begins with = lies in the sysroot. */
    if (kind == VALUE_TEXT || value[0] == '=')
        return g_strdup(value);
    g_autofree char *path = g_canonicalize_filename(value, reading.folder);
    if (kind == VALUE_HEADER && !g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup(value);
    if (!strstr(value, ".."))
        return g_steal_pointer(&path);
    /* After a symbolic link, `..` does not undo the name before it. */
    g_autofree char *joined =
        g_path_is_absolute(value) ? g_strdup(value) : g_build_filename(reading.folder, value, NULL);
    char *resolved = realpath(joined, NULL);
    return resolved ? resolved : g_steal_pointer(&path);
}

static void take_value(struct reading reading, const struct option *option, const char *value)
{
    struct flags *flags = reading.flags;
    /* Fortified headers rename the libc calls that the rules know. */
    bool is_unused = option->kind == VALUE_UNUSED || !*value || g_str_equal(value, "-") ||
                     g_str_has_prefix(value, "_FORTIFY_SOURCE");
    if (is_unused) {
        g_ptr_array_add(flags->dropped, g_strconcat(option->name, " ", value, NULL));
    } else if (option->kind == VALUE_LANGUAGE) {
        flags->dialect = dialect_named(value);
    } else {
        g_autofree char *resolved = resolve_value(reading, option->kind, value);
        g_ptr_array_add(flags->kept, g_strconcat(option->spelling, resolved, NULL));
    }
}

GStrv split_command_line(const char *line)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    char quote = '\0';
    for (const char *at = line; *at; at++) {
        if (*at == '\\' && at[1] && quote != '\'') {
            /* No one escapes a letter, so there the backslash parts two folders. */
            bool is_separator = g_ascii_isalnum(at[1]) || strchr("._-", at[1]) || (guchar)at[1] > G_MAXINT8;
            g_string_append(escaped, is_separator ? "\\\\" : "\\");
            at++;
        } else if (*at == quote) {
            quote = '\0';
        } else if (!quote && (*at == '"' || *at == '\'')) {
            quote = *at;
        }
        g_string_append_c(escaped, *at == '\r' ? ' ' : *at);
    }
    GStrv arguments = NULL;
    g_shell_parse_argv(escaped->str, NULL, &arguments, NULL);
    return arguments;
}

static void read_response_file(struct reading reading, const char *name)
{
    char *path = resolve_value(reading, VALUE_PATH, name);
    g_ptr_array_add(reading.flags->response_files, path);
    g_autofree char *text = NULL;
    g_auto(GStrv) arguments = NULL;
    if (reading.depth++ < RESPONSE_FILE_DEPTH && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &text, NULL, NULL))
        arguments = split_command_line(text);
    if (arguments)
        read_arguments(reading, (const char *const *)arguments);
    else
        g_ptr_array_add(reading.flags->dropped, g_strconcat("@", name, NULL));
}

/* -Xclang and -Xpreprocessor only hand the next argument on. */
static const char *next_argument(const char *const **rest)
{
    while (**rest && (g_str_equal(**rest, "-Xclang") || g_str_equal(**rest, "-Xpreprocessor")))
        ++*rest;
    return **rest ? *(*rest)++ : NULL;
}

static bool read_option(struct reading reading, const char *argument, const char *const **rest)
{
    for (const struct option *option = options; option < options + G_N_ELEMENTS(options); option++) {
        if (!g_str_has_prefix(argument, option->name))
            continue;
        const char *value = argument + strlen(option->name);
        if (option->name[1] == '-' && *value && *value != '=')
            continue;
        if (!*value)
            value = next_argument(rest);
        else if (*value == '=' && (option->name[1] == '-' || g_str_equal(option->name, "-resource-dir")))
            value++;
        take_value(reading, option, value ? value : "");
        return true;
    }
    return false;
}

static char *from_slash_option(const char *argument)
{
    if (g_str_has_prefix(argument + 1, "FI"))
        return g_strconcat("-include", argument + strlen("/FI"), NULL);
    if (g_str_has_prefix(argument + 1, "std:"))
        return g_strconcat("-std=", argument + strlen("/std:"), NULL);
    return argument[1] && strchr("DUI", argument[1]) ? g_strconcat("-", argument + 1, NULL) : g_strdup("");
}

static void read_argument(struct reading reading, const char *argument, const char *const **rest)
{
    if (argument[0] == '@') {
        read_response_file(reading, argument + 1);
    } else if (g_str_has_prefix(argument, "-Wp,")) {
        g_auto(GStrv) parts = g_strsplit(argument + strlen("-Wp,"), ",", -1);
        read_arguments(reading, (const char *const *)parts);
    } else if (reading.vendor && g_str_has_prefix(argument, DEVICE_OPTION)) {
        g_free(*reading.device);
        *reading.device = g_strdup(argument + strlen(DEVICE_OPTION));
    } else if (argument[0] == '-' && !read_option(reading, argument, rest)) {
        g_ptr_array_add(affects_parsing(argument) ? reading.flags->kept : reading.flags->dropped,
                        g_strdup(argument));
    }
}

/* Returns whether that was all. An option that only looks like one of GCC's is dropped. */
static bool read_vendors_argument(struct reading reading, const char *argument, const char *const **rest)
{
    static const char *const shared[] = {
        "-D", "-U", "-I", "-Wp,", "-std=", "--define", "--undefine", "--include_path", "--preinclude", NULL};
    g_auto(GStrv) translated = vendor_translate(reading.vendor, argument, rest);
    for (const char *const *part = (const char *const *)translated; part && *part;) {
        const char *option = *part++;
        read_argument(reading, option, &part);
    }
    if (translated)
        return true;
    bool is_unknown = argument[0] == '-' && !reading.vendor->is_like_gcc && !has_any_prefix(argument, shared);
    if (is_unknown)
        g_ptr_array_add(reading.flags->dropped, g_strdup(argument));
    return is_unknown;
}

static void read_arguments(struct reading reading, const char *const *arguments)
{
    for (const char *argument; (argument = next_argument(&arguments));) {
        bool has_slash = reading.takes_slashes && (argument[0] == '/' || argument[0] == '-');
        g_autofree char *translated = has_slash ? from_slash_option(argument) : NULL;
        if (!reading.vendor || !read_vendors_argument(reading, argument, &arguments))
            read_argument(reading, translated ? translated : argument, &arguments);
    }
}

void flags_add_arguments(struct flags *flags, const char *const *arguments, const char *folder)
{
    if (!arguments)
        return;
    const char *target = flags_value(flags, "--target=");
    read_arguments((struct reading){.flags = flags, .folder = folder}, arguments);
    if (flags_value(flags, "--target=") != target)
        flags_add_toolchain(flags, &(struct compiler){0}, NULL);
}

void flags_add_command(struct flags *flags, const char *const *command, const char *folder)
{
    command = skip_launchers(command);
    if (!command[0])
        return;
    g_auto(Compiler) compiler = compiler_named(command[0], folder);
    if (compiler.is_cxx)
        flags->dialect = DIALECT_CXX;
    g_autofree char *device = NULL;
    read_arguments((struct reading){flags, folder, compiler.is_microsoft, compiler.vendor, &device, 0},
                   command + 1);
    if (compiler.is_microsoft)
        flags_add(flags, "-fms-extensions", "");
    flags_add_toolchain(flags, &compiler, device);
}
