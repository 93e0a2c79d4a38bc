#include "flags/paths.h"

#include <string.h>

static const char *const cxx_sources[] = {".cc", ".cpp", ".cxx", ".c++", ".C", ".ino", NULL};
static const char *const cxx_headers[] = {".hh", ".hpp", ".hxx", ".h++", ".ipp", ".tpp", ".tcc", NULL};

static const char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(name_of(path), '.');
    return dot ? dot : path + strlen(path);
}

enum dialect dialect_of_path(const char *path)
{
    const char *extension = extension_of(path);
    if (g_str_equal(extension, ".c"))
        return DIALECT_C;
    bool is_cxx = g_strv_contains(cxx_sources, extension) || g_strv_contains(cxx_headers, extension);
    return is_cxx ? DIALECT_CXX : DIALECT_UNKNOWN;
}

bool is_main_file_path(const char *path)
{
    return g_str_equal(extension_of(path), ".c") || g_strv_contains(cxx_sources, extension_of(path));
}

bool is_header_path(const char *path)
{
    return g_str_equal(extension_of(path), ".h") || g_strv_contains(cxx_headers, extension_of(path));
}

unsigned shared_folders(const char *a, const char *b)
{
    unsigned count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

unsigned folder_count(const char *path)
{
    return shared_folders(path, path);
}

bool same_stem(const char *a, const char *b)
{
    ptrdiff_t length = extension_of(a) - name_of(a);
    return length == extension_of(b) - name_of(b) && memcmp(name_of(a), name_of(b), (size_t)length) == 0;
}

bool is_inside(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || length == 1);
}
