#include "project/bundled.h"

#include "base/system.h"

#include <glib.h>

/* The places are seen from the program in a build, from an installed one, and from a build's test programs.
 */
static char *folder_with(const char *witness_name, const char *const *places)
{
    g_autofree char *program = system_program_path();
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

char *bundled_c_library_folder(void)
{
    static const char *const places[] = {"../../lib/corolint/libc", NULL};
    return folder_with("stdio.h", places);
}

struct clang_files {
    char *library, *resources, *headers;
};

static void *find_clang_files(void *found)
{
    static const char *const places[] = {"../../lib/corolint", NULL};
    struct clang_files *files = found;
    g_autofree char *bundle = folder_with("libclang.so", places);
    /* The link survives an update of libclang, but comes only with its development package. */
    const char *installed =
        g_file_test(LIBCLANG_LIBRARY, G_FILE_TEST_EXISTS) ? LIBCLANG_LIBRARY : LIBCLANG_REAL_LIBRARY;
    files->library = bundle ? g_build_filename(bundle, "libclang.so", NULL) : g_strdup(installed);
    files->resources = bundle ? g_build_filename(bundle, "clang", NULL) : g_strdup(LIBCLANG_RESOURCE_DIR);
    files->headers = g_build_filename(files->resources, "include", NULL);
    return files;
}

static const struct clang_files *clang_files(void)
{
    static struct clang_files files;
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_clang_files, &files);
}

const char *libclang_path(void)
{
    return clang_files()->library;
}

const char *builtin_resource_folder(void)
{
    return clang_files()->resources;
}

const char *builtin_headers_folder(void)
{
    return clang_files()->headers;
}

bool is_reference_header(const char *name)
{
    return g_str_has_prefix(name, "std/async/");
}
