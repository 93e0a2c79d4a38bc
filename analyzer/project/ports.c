#include "project/ports.h"

#include <stdbool.h>
#include <string.h>

static const char *const host_words[] = {"native", "host", "posix", "unix", "linux", NULL};
static const char *const neutral_words[] = {"generic", "sim", "gcc", NULL};
static const char *const foreign_words[] = {"windows", "win",   "win32", "win64", "msvc",  "mingw", "msdos",
                                            "dos",     "macos", "osx",   "amiga", "os2",   "vms",   "test",
                                            "tests",   "mock",  "mocks", "stubs", "fakes", NULL};

GStrv name_words(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_auto(GStrv) parts = g_strsplit_set(lower, "/-_. ", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **part = parts; *part; part++) {
        if (**part)
            g_strv_builder_add(builder, *part);
    }
    return g_strv_builder_end(builder);
}

static bool is_family_of(const char *family, const char *member)
{
    return strlen(family) > 3 && strpbrk(family, "0123456789") && g_str_has_prefix(member, family);
}

int words_in_common(char *const *words, char *const *others)
{
    int count = 0;
    for (; *words; words++) {
        char *const *other = others;
        while (*other && !g_str_equal(*words, *other) && !is_family_of(*words, *other) &&
               !is_family_of(*other, *words))
            other++;
        count += *other != NULL;
    }
    return count;
}

static bool has_any(char *const *words, const char *const *wanted)
{
    for (; *words; words++) {
        if (g_strv_contains(wanted, *words))
            return true;
    }
    return false;
}

enum preference host_preference(char *const *words)
{
    if (has_any(words, foreign_words))
        return PREFER_OTHERS;
    if (has_any(words, host_words))
        return PREFER_HOST;
    return has_any(words, neutral_words) ? PREFER_GENERIC : PREFER_NONE;
}
