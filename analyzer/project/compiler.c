#include "project/compiler.h"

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

struct compiler compiler_named(const char *program, const char *folder)
{
    g_autofree char *forward = g_strdelimit(g_strdup(program), "\\", '/');
    g_autofree char *base = g_path_get_basename(forward);
    g_autofree char *name = g_ascii_strdown(base, -1);
    if (g_str_has_suffix(name, ".exe"))
        *strrchr(name, '.') = '\0';
    const struct vendor *vendor = vendor_of(name);
    char *target = vendor ? g_strdup(vendor->target) : target_in(name);
    return (struct compiler){
        .program = strchr(forward, '/') ? g_canonicalize_filename(forward, folder) : g_strdup(forward),
        .target = target,
        .vendor = vendor,
        .is_gcc = target && !vendor && !strstr(name, "clang"),
        .is_cxx = strstr(name, "++") != NULL,
        .is_microsoft = g_str_equal(name, "cl") || g_str_has_prefix(name, "clang-cl"),
    };
}

void compiler_clear(struct compiler *compiler)
{
    g_free(compiler->program);
    g_free(compiler->target);
}
