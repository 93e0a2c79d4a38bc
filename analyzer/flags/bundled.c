#include "flags/bundled.h"

#include <glib.h>

char *bundled_headers_folder(void)
{
    /* Seen from the program in a build, from an installed one, and from a build's test programs. */
    static const char *const places[] = {"../include", "../../include/corolint", "../../../include"};
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    for (size_t i = 0; program && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *folder = g_canonicalize_filename(places[i], program);
        g_autofree char *witness = g_build_filename(folder, "std/async/coro.h", NULL);
        if (g_file_test(witness, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
    return NULL;
}
