/* Which other files may hold the rest of a unit's structs. */
#include "safec/reading.h"

#include "base/each.h"

#include <string.h>

static const char *const extensions[] = {".sc", ".scx", ".h"};

static bool has_safec_extension(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        if (g_str_has_suffix(name, extensions[i]))
            return true;
    }
    return false;
}

/* Fetched code, build output and nested packages are not part of the package. */
static bool is_own_folder(struct reading *reading, const char *parent, const char *name, const char *path)
{
    bool is_at_top = g_str_equal(parent, reading->manifest->folder);
    if (is_at_top && (g_str_equal(name, "deps") || g_str_equal(name, "build")))
        return false;
    g_autofree char *manifest = g_build_filename(path, "Package.toml", NULL);
    return !sc_file_exists(reading, manifest);
}

static bool list_folder(struct reading *reading, const char *folder, GPtrArray *paths)
{
    g_ptr_array_add(reading->unit->listed_folders, (void *)folder);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    if (!entries)
        return false;
    bool is_whole = true;
    for (const char *name; (name = g_dir_read_name(entries));) {
        const char *path = arena_own(reading->arena, g_build_filename(folder, name, NULL), g_free);
        if (name[0] == '.')
            continue;
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (has_safec_extension(name))
                g_ptr_array_add(paths, (void *)path);
        } else if (is_own_folder(reading, folder, name, path)) {
            /* A linked folder may lead in a circle. It is left out, so the package is not whole. */
            is_whole &= !g_file_test(path, G_FILE_TEST_IS_SYMLINK) && list_folder(reading, path, paths);
        }
    }
    return is_whole;
}

/* Sources come first: they include their headers with the right macros defined. */
static int compare_paths(gconstpointer first, gconstpointer second)
{
    const char *a = *(const char *const *)first;
    const char *b = *(const char *const *)second;
    int by_kind = g_str_has_suffix(a, ".h") - g_str_has_suffix(b, ".h");
    return by_kind ? by_kind : strcmp(a, b);
}

static void list_namesakes(struct reading *reading, const char *path, GPtrArray *paths)
{
    const char *dot = strrchr(path, '.');
    if (!dot || strchr(dot, '/'))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        const char *namesake = arena_printf(reading->arena, "%.*s%s", (int)(dot - path), path, extensions[i]);
        if (!g_str_equal(namesake, path) && sc_file_exists(reading, namesake))
            g_ptr_array_add(paths, (void *)namesake);
    }
}

bool sc_list_companions(struct reading *reading, GPtrArray *paths)
{
    bool is_whole = false;
    if (reading->manifest) {
        is_whole = list_folder(reading, reading->manifest->folder, paths);
    } else {
        FOR_EACH(const char *, input, reading->unit->inputs)
            list_namesakes(reading, input, paths);
    }
    g_ptr_array_sort(paths, compare_paths);
    return is_whole;
}
