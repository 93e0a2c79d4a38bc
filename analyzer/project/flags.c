#include "project/flags.h"

#include "base/each.h"

#include <string.h>

static const char *const folder_options[] = {"-iquote", "-I", "-isystem", "-idirafter"};

struct flags *flags_new(void)
{
    struct flags *flags = g_new0(struct flags, 1);
    flags->kept = g_ptr_array_new_with_free_func(g_free);
    flags->dropped = g_ptr_array_new_with_free_func(g_free);
    flags->sought_files = g_ptr_array_new_with_free_func(g_free);
    flags->response_files = g_ptr_array_new_with_free_func(g_free);
    return flags;
}

struct flags *flags_copy(const struct flags *flags)
{
    struct flags *copy = flags_new();
    FOR_EACH(const char *, flag, flags->kept)
        g_ptr_array_add(copy->kept, g_strdup(flag));
    copy->dialect = flags->dialect;
    return copy;
}

void flags_free(struct flags *flags)
{
    g_ptr_array_unref(flags->kept);
    g_ptr_array_unref(flags->dropped);
    g_ptr_array_unref(flags->response_files);
    g_ptr_array_unref(flags->sought_files);
    g_free(flags);
}

bool flags_equal(const struct flags *flags, const struct flags *other)
{
    bool is_equal = flags->dialect == other->dialect && flags->kept->len == other->kept->len;
    for (guint i = 0; is_equal && i < flags->kept->len; i++)
        is_equal = g_str_equal(flags->kept->pdata[i], other->kept->pdata[i]);
    return is_equal;
}

bool flags_have(const struct flags *flags, const char *flag)
{
    return g_ptr_array_find_with_equal_func(flags->kept, flag, g_str_equal, NULL);
}

bool flags_add(struct flags *flags, const char *option, const char *value)
{
    g_autofree char *flag = g_strconcat(option, value, NULL);
    if (flags_have(flags, flag))
        return false;
    g_ptr_array_add(flags->kept, g_steal_pointer(&flag));
    return true;
}

const char *flags_value(const struct flags *flags, const char *option)
{
    const char *value = NULL;
    FOR_EACH(const char *, flag, flags->kept) {
        if (g_str_has_prefix(flag, option))
            value = flag + strlen(option);
    }
    return value;
}

bool flags_ask_for_c89(const struct flags *flags)
{
    static const char *const names[] = {"c89", "c90", "gnu89", "gnu90", "iso9899:1990", "iso9899:199409",
                                        NULL};
    const char *standard = flags_value(flags, "-std=");
    return standard ? g_strv_contains(names, standard) : flags_value(flags, "-ansi") != NULL;
}

bool flags_settle_macro(const struct flags *flags, const char *name)
{
    FOR_EACH(const char *, flag, flags->kept) {
        if ((flag[1] == 'D' || flag[1] == 'U') && g_str_has_prefix(flag + 2, name) &&
            strcspn(flag + 2, "=(") == strlen(name))
            return true;
    }
    return false;
}

static const char *value_after(const char *flag, const char *option)
{
    return g_str_has_prefix(flag, option) ? flag + strlen(option) : NULL;
}

GPtrArray *flags_search_path(const struct flags *flags, bool quoted)
{
    GPtrArray *folders = g_ptr_array_new();
    for (size_t i = quoted ? 0 : 1; i < G_N_ELEMENTS(folder_options); i++) {
        FOR_EACH(const char *, flag, flags->kept) {
            const char *folder = value_after(flag, folder_options[i]);
            if (folder && folder[0] == '/')
                g_ptr_array_add(folders, (void *)folder);
        }
    }
    return folders;
}

GPtrArray *flags_system_path(const struct flags *flags)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    const char *const variables[] = {"CPATH",
                                     flags->dialect == DIALECT_CXX ? "CPLUS_INCLUDE_PATH" : "C_INCLUDE_PATH"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *value = g_getenv(variables[i]);
        g_auto(GStrv) parts = g_strsplit(value ? value : "", ":", -1);
        for (char **part = parts; *part; part++)
            g_ptr_array_add(folders, g_canonicalize_filename(*part, NULL));
    }
    const char *sysroot = flags_value(flags, "--sysroot=");
    g_ptr_array_add(folders, g_build_filename("/", sysroot ? sysroot : "", "usr/local/include", NULL));
    g_ptr_array_add(folders, g_build_filename("/", sysroot ? sysroot : "", "usr/include", NULL));
    return folders;
}

const char *flag_folder(const char *flag)
{
    for (size_t i = 0; i < G_N_ELEMENTS(folder_options); i++) {
        const char *folder = value_after(flag, folder_options[i]);
        if (folder && folder[0] == '/')
            return folder;
    }
    return NULL;
}

const char *flag_forced_header(const char *flag)
{
    const char *header = value_after(flag, "-include");
    return header ? header : value_after(flag, "-imacros");
}

char *flag_defined_header(const char *flag)
{
    const char *value = flag[1] == 'D' ? strchr(flag, '=') : NULL;
    if (!value || (value[1] != '"' && value[1] != '<') || !strstr(value, ".h"))
        return NULL;
    return g_strndup(value + 2, strcspn(value + 2, "\">"));
}

bool flag_is_portable(const char *flag)
{
    return strchr("DUIi", flag[1]) != NULL;
}

bool flag_is_for_target(const char *flag)
{
    static const char *const options[] = {
        "--target=", "--sysroot=", "--gcc-toolchain=", "-nostd", "-m", "-cxx-isystem"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        if (value_after(flag, options[i]))
            return true;
    }
    return false;
}
