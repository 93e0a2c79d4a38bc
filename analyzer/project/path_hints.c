#include "project/path_hints.h"

#include <string.h>

enum file_role { ROLE_MAIN_FILE = 1, ROLE_HEADER, ROLE_SKETCH };

static const struct extension {
    const char *text;
    enum dialect dialect;
    enum file_role role;
} extensions[] = {
    {".c", DIALECT_C, ROLE_MAIN_FILE},      {".cc", DIALECT_CXX, ROLE_MAIN_FILE},
    {".cpp", DIALECT_CXX, ROLE_MAIN_FILE},  {".cxx", DIALECT_CXX, ROLE_MAIN_FILE},
    {".c++", DIALECT_CXX, ROLE_MAIN_FILE},  {".ino", DIALECT_CXX, ROLE_SKETCH},
    {".pde", DIALECT_CXX, ROLE_SKETCH},     {".h", DIALECT_UNKNOWN, ROLE_HEADER},
    {".inc", DIALECT_UNKNOWN, ROLE_HEADER}, {".inl", DIALECT_UNKNOWN, ROLE_HEADER},
    {".hh", DIALECT_CXX, ROLE_HEADER},      {".hpp", DIALECT_CXX, ROLE_HEADER},
    {".hxx", DIALECT_CXX, ROLE_HEADER},     {".h++", DIALECT_CXX, ROLE_HEADER},
    {".ipp", DIALECT_CXX, ROLE_HEADER},     {".tpp", DIALECT_CXX, ROLE_HEADER},
    {".tcc", DIALECT_CXX, ROLE_HEADER},     {".txx", DIALECT_CXX, ROLE_HEADER},
};

/* A project's own copies of these are for another target. */
static const char *const standard_headers[] = {
    "assert.h", "ctype.h",  "errno.h",   "fcntl.h",  "float.h",   "inttypes.h", "limits.h", "locale.h",
    "math.h",   "setjmp.h", "signal.h",  "stdarg.h", "stdbool.h", "stddef.h",   "stdint.h", "stdio.h",
    "stdlib.h", "string.h", "strings.h", "time.h",   "unistd.h",  "wchar.h",    NULL};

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

static struct extension kind_of(const char *path)
{
    const char *text = extension_of(path);
    /* To gcc a .C file is C++. On Windows, where firmware is often written, it is C. */
    if (g_str_equal(text, ".C"))
        return (struct extension){text, DIALECT_UNKNOWN, ROLE_MAIN_FILE};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        if (g_ascii_strcasecmp(text, extensions[i].text) == 0)
            return extensions[i];
    }
    return (struct extension){0};
}

enum dialect dialect_of_path(const char *path)
{
    return kind_of(path).dialect;
}

bool is_c_source_path(const char *path)
{
    return kind_of(path).text != NULL;
}

bool is_main_file_path(const char *path)
{
    return is_c_source_path(path) && !is_header_path(path);
}

bool is_header_path(const char *path)
{
    return kind_of(path).role == ROLE_HEADER;
}

bool is_sketch_path(const char *path)
{
    return kind_of(path).role == ROLE_SKETCH;
}

bool is_standard_header(const char *name)
{
    return g_strv_contains(standard_headers, name);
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

int path_nearness(const char *path, const char *other)
{
    unsigned shared = shared_folders(path, other);
    unsigned detour = MIN(folder_count(other) - shared, 15);
    return (int)(shared * 64 + same_stem(path, other) * 32 + (15 - detour) * 2 + is_main_file_path(other));
}

bool is_inside(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || length == 1);
}
