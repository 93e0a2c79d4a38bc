#include "flags/bundled.h"

#include <glib.h>

/* The places are seen from the program in a build, from an installed one, and from a build's test programs.
 */
static char *folder_with(const char *witness_name, const char *const *places)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    for (; program && *places; places++) {
        g_autofree char *folder = g_canonicalize_filename(*places, program);
        g_autofree char *witness = g_build_filename(folder, witness_name, NULL);
        if (g_file_test(witness, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
    return NULL;
}

char *bundled_headers_folder(void)
{
    static const char *const places[] = {"../include", "../../include/corolint", "../../../include", NULL};
    return folder_with("std/async/coro.h", places);
}

char *bundled_stand_ins_folder(void)
{
    static const char *const places[] = {"../stand_ins", "../../share/corolint/stand_ins",
                                         "../../../stand_ins", NULL};
    return folder_with("protothreads.h", places);
}
