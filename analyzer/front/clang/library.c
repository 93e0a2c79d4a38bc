#include "front/clang/library.h"

#include "project/bundled.h"

#include <dlfcn.h>
#include <glib.h>
#include <string.h>

struct libclang libclang;

static char *describe_failure(void)
{
    return g_strdup_printf("libclang cannot be loaded (%s); install it again, or rebuild corolint",
                           dlerror());
}

static void *fill_table(void *unused G_GNUC_UNUSED)
{
    void *library = dlopen(libclang_path(), RTLD_LAZY);
    if (!library)
        return describe_failure();
    static const struct {
        const char *name;
        void *entry;
    } slots[] = {LIBCLANG_SLOTS};
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
        void *function = dlsym(library, slots[i].name);
        if (!function)
            return describe_failure();
        memcpy(slots[i].entry, (const void *)&function, sizeof function);
    }
    return NULL;
}

const char *libclang_open(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, fill_table, NULL);
}
