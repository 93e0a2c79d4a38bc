#include "flags/compiler.h"

#include <string.h>

static const char *const launchers[] = {"ccache", "sccache", "distcc", "icecc", "buildcache", "env", NULL};
static const char *const drivers[] = {"gcc", "g++", "cc", "c++", "clang", "clang++", NULL};
/* Wrappers whose prefix is no machine. */
static const char *const wrappers[] = {"musl", "afl", "llvm", "c89", "c99", "ccc", "hfuzz", NULL};

const char *const *skip_launchers(const char *const *command)
{
    for (; command[0] && command[1]; command++) {
        g_autofree char *name = g_path_get_basename(command[0]);
        bool is_assignment = command[0][0] != '-' && command[0][0] != '/' && strchr(command[0], '=');
        if (!is_assignment && (!g_strv_contains(launchers, name) || command[1][0] == '-'))
            break;
    }
    return command;
}

static char *target_in(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "-", -1);
    for (guint i = 1; parts[0] && parts[i]; i++) {
        if (!g_strv_contains(drivers, parts[i]) || g_strv_contains(wrappers, parts[0]))
            continue;
        GString *target = g_string_new(parts[0]);
        for (guint j = 1; j < i; j++)
            g_string_append_printf(target, "-%s", parts[j]);
        return g_string_free(target, FALSE);
    }
    return NULL;
}

static char *find_library_headers(const char *program, const char *target)
{
    g_autofree char *found =
        g_path_is_absolute(program) ? g_strdup(program) : g_find_program_in_path(program);
    if (!found)
        return NULL;
    g_autofree char *prefix = g_canonicalize_filename("../..", found);
    static const char *const layouts[][2] = {{"", "include"},
                                             {"", "sys-include"},
                                             {"lib", "include"},
                                             {"", "sysroot/usr/include"},
                                             {"", "libc/usr/include"}};
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autofree char *folder = g_build_filename(prefix, layouts[i][0], target, layouts[i][1], NULL);
        g_autofree char *witness = g_build_filename(folder, "stdio.h", NULL);
        if (g_file_test(witness, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
    return NULL;
}

struct compiler compiler_named(const char *program)
{
    g_autofree char *forward = g_strdelimit(g_strdup(program), "\\", '/');
    g_autofree char *name = g_path_get_basename(forward);
    if (g_str_has_suffix(name, ".exe"))
        *strrchr(name, '.') = '\0';
    struct compiler compiler = {
        .target = target_in(name),
        .is_cxx = strstr(name, "++") != NULL,
        .is_microsoft = g_str_equal(name, "cl") || g_str_has_prefix(name, "clang-cl"),
    };
    if (compiler.target)
        compiler.library_headers = find_library_headers(program, compiler.target);
    return compiler;
}

void compiler_clear(struct compiler *compiler)
{
    g_free(compiler->target);
    g_free(compiler->library_headers);
}
