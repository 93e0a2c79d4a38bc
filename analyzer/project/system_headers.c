#include "project/system_headers.h"

#include "base/each.h"
#include "base/source.h"
#include "project/bundled.h"
#include "project/targets.h"

#include <string.h>

/* Where a GCC keeps its libraries below its prefix. T stands for the target. */
static const char *const c_layouts[] = {
    "T/include",          "T/sys-include",      "lib/T/include",          "T/sysroot/usr/include",
    "T/libc/usr/include", "picolibc/T/include", "lib/picolibc/T/include", NULL};
static const char *const cxx_layouts[] = {"T/include/c++", "lib/T/include/c++", "include/T/c++", NULL};

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* What is looked for is noted, so that installing it later ends a cached result. */
static bool seek(struct flags *flags, const char *folder, const char *name)
{
    g_ptr_array_add(flags->sought_files, g_build_filename(folder, name, NULL));
    return has_file(folder, name);
}

static bool is_later_version(const char *folder, const char *other)
{
    g_autofree char *name = g_filename_display_basename(folder);
    g_autofree char *other_name = g_filename_display_basename(other);
    g_autofree char *key = g_utf8_collate_key_for_filename(name, -1);
    g_autofree char *other_key = g_utf8_collate_key_for_filename(other_name, -1);
    return strcmp(key, other_key) > 0;
}

/* The folder in `parent` that has `witness`, with the highest version for its name. */
static char *newest_with(const char *parent, const char *witness)
{
    g_autoptr(GDir) listing = g_dir_open(parent, 0, NULL);
    char *newest = NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *folder = g_build_filename(parent, name, NULL);
        if (has_file(folder, witness) && (!newest || is_later_version(folder, newest))) {
            g_free(newest);
            newest = g_steal_pointer(&folder);
        }
    }
    return newest;
}

static char *in_layout(const char *prefix, const char *layout, const char *target)
{
    g_autoptr(GString) path = g_string_new(layout);
    g_string_replace(path, "T", target, 1);
    return g_build_filename(prefix, path->str, NULL);
}

static void add_prefix(GPtrArray *prefixes, struct flags *flags, const char *program)
{
    if (!seek(flags, "/", program))
        return;
    g_autofree char *real = real_path(program);
    g_ptr_array_add(prefixes, g_canonicalize_filename("../..", real));
    g_ptr_array_add(prefixes, g_canonicalize_filename("../..", program));
}

/* A database from another machine names a path that is not here, so a namesake on the PATH counts too. */
static GPtrArray *prefixes_of(struct flags *flags, const char *program)
{
    GPtrArray *prefixes = g_ptr_array_new_with_free_func(g_free);
    if (g_path_is_absolute(program))
        add_prefix(prefixes, flags, program);
    g_autofree char *name = g_path_get_basename(program);
    if (g_str_has_suffix(name, ".exe"))
        *strrchr(name, '.') = '\0';
    const char *search_path = g_getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(search_path ? search_path : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *candidate = g_build_filename(*folder, name, NULL);
        if (g_path_is_absolute(candidate))
            add_prefix(prefixes, flags, candidate);
    }
    return prefixes;
}

static char *c_library_below(struct flags *flags, const char *prefix, const char *const *layouts,
                             const char *target)
{
    for (; *layouts; layouts++) {
        g_autofree char *folder = in_layout(prefix, *layouts, target);
        if (seek(flags, folder, "stdio.h"))
            return g_steal_pointer(&folder);
    }
    return NULL;
}

static char *cxx_library_of(struct flags *flags, const char *c_library, const char *prefix,
                            const char *target)
{
    g_autofree char *beside = g_build_filename(c_library, "c++", NULL);
    char *found = seek(flags, c_library, "c++") ? newest_with(beside, "cstddef") : NULL;
    for (const char *const *layout = cxx_layouts; !found && prefix && *layout; layout++) {
        g_autofree char *parent = in_layout(prefix, *layout, target);
        found = newest_with(parent, "cstddef");
    }
    if (found || !prefix)
        return found;
    g_autofree char *versions = in_layout(prefix, "lib/gcc/T", target);
    g_autofree char *version = newest_with(versions, "include/c++/cstddef");
    return version ? g_build_filename(version, "include/c++", NULL) : NULL;
}

/* It holds c++config.h. Its name is the target's in full, which the compiler's name may shorten. */
static char *cxx_configuration_of(const char *library, const char *target)
{
    g_autofree char *own = g_build_filename(library, target, NULL);
    return has_file(own, "bits/c++config.h") ? g_steal_pointer(&own)
                                             : newest_with(library, "bits/c++config.h");
}

static void add_cxx_library(struct flags *flags, const char *library, const char *configuration)
{
    flags_add(flags, "-cxx-isystem", library);
    if (configuration)
        flags_add(flags, "-cxx-isystem", configuration);
    g_autofree char *backward = g_build_filename(library, "backward", NULL);
    flags_add(flags, "-cxx-isystem", backward);
}

/* GCC's own headers need GCC's built-in functions, so clang's take their place. */
static void add_compiler_headers(struct flags *flags)
{
    flags_add(flags, "-nostdinc", "");
    flags_add(flags, "-isystem", builtin_headers_folder());
}

static void add_gcc_libraries(struct flags *flags, const char *c_library, const char *prefix,
                              const char *target)
{
    g_autofree char *cxx_library =
        flags_have(flags, "-nostdinc++") ? NULL : cxx_library_of(flags, c_library, prefix, target);
    if (cxx_library) {
        g_autofree char *configuration = cxx_configuration_of(cxx_library, target);
        add_cxx_library(flags, cxx_library, configuration);
    }
    add_compiler_headers(flags);
    flags_add(flags, "-idirafter", c_library);
    /* A distribution's cross compilers for Linux share the headers of its other libraries. */
    if (!is_bare_metal(target) && g_strcmp0(prefix, "/usr") == 0)
        flags_add(flags, "-idirafter", "/usr/include");
}

static void add_vendor_libraries(struct flags *flags, const struct compiler *compiler)
{
    add_compiler_headers(flags);
    g_autoptr(GPtrArray) prefixes = prefixes_of(flags, compiler->program);
    g_auto(GStrv) layouts = g_strsplit(compiler->vendor->header_folders, " ", -1);
    FOR_EACH(const char *, prefix, prefixes) {
        bool is_found = false;
        for (char **layout = layouts; *layout; layout++) {
            g_autofree char *folder = g_build_filename(prefix, *layout, NULL);
            if (!g_str_equal(folder, "/usr/include") && g_file_test(folder, G_FILE_TEST_IS_DIR))
                is_found |= flags_add(flags, "-idirafter", folder);
        }
        if (is_found)
            return;
    }
}

/* Espressif's compilers for each chip are wrappers of one for the family. */
static const char *library_target(const char *prefix, const char *target)
{
    bool is_wrapper = g_str_has_prefix(target, "xtensa-esp") && has_file(prefix, "xtensa-esp-elf/include");
    return is_wrapper ? "xtensa-esp-elf" : target;
}

static bool add_installed_libraries(struct flags *flags, const char *program, const char *target)
{
    static const char *const sysroot_layouts[] = {"include", "usr/include", NULL};
    g_autofree char *sysroot = g_strdup(flags_value(flags, "--sysroot="));
    g_autofree char *in_sysroot = sysroot ? c_library_below(flags, sysroot, sysroot_layouts, target) : NULL;
    g_autoptr(GPtrArray) prefixes = prefixes_of(flags, program);
    if (in_sysroot) {
        add_gcc_libraries(flags, in_sysroot, prefixes->len > 0 ? prefixes->pdata[0] : NULL, target);
        return true;
    }
    FOR_EACH(const char *, prefix, prefixes) {
        g_autofree char *c_library =
            c_library_below(flags, prefix, c_layouts, library_target(prefix, target));
        if (c_library) {
            add_gcc_libraries(flags, c_library, prefix, library_target(prefix, target));
            return true;
        }
    }
    return false;
}

void flags_add_target_headers(struct flags *flags, const struct compiler *compiler, const char *target)
{
    if (flags_have(flags, "-nostdinc") || flags_have(flags, "-nostdlibinc"))
        return;
    if (compiler->vendor) {
        add_vendor_libraries(flags, compiler);
        return;
    }
    /* libclang knows the layout of a system with Linux, and of whatever a clang was pointed to. */
    bool has_sysroot = flags_value(flags, "--sysroot=") != NULL;
    bool is_pointed = has_sysroot || flags_value(flags, "--gcc-toolchain=") || flags_value(flags, "-stdlib=");
    if (compiler->is_gcc ? has_sysroot && !is_bare_metal(target) : is_pointed || !is_bare_metal(target))
        return;
    g_autofree char *namesake = g_strconcat(target, "-gcc", NULL);
    if (!add_installed_libraries(flags, compiler->is_gcc ? compiler->program : namesake, target) &&
        is_bare_metal(target))
        add_compiler_headers(flags);
}

/* The folder of the host's own machine, such as /usr/include/x86_64-linux-gnu, or NULL. */
static char *host_machine_folder(void)
{
    return newest_with("/usr/include", "bits/wordsize.h");
}

bool host_has_header(const char *name)
{
    g_autofree char *machine = host_machine_folder();
    g_autofree char *cxx_library = newest_with("/usr/include/c++", "cstddef");
    return has_file("/usr/include", name) || has_file("/usr/local/include", name) ||
           has_file(builtin_headers_folder(), name) || (machine && has_file(machine, name)) ||
           (cxx_library && has_file(cxx_library, name));
}

void flags_add_host_headers(struct flags *flags)
{
    g_autofree char *machine = host_machine_folder();
    g_autofree char *cxx_library =
        flags->dialect == DIALECT_CXX ? newest_with("/usr/include/c++", "cstddef") : NULL;
    if (cxx_library && !flags_value(flags, "-cxx-isystem")) {
        g_autofree char *split_off =
            machine ? g_build_filename(machine, "c++", strrchr(cxx_library, '/'), NULL) : NULL;
        g_autofree char *within = newest_with(cxx_library, "bits/c++config.h");
        add_cxx_library(flags, cxx_library, within ? within : split_off);
    }
    if (machine)
        flags_add(flags, "-idirafter", machine);
    flags_add(flags, "-idirafter", "/usr/include");
    const char *target = flags_value(flags, "--target=");
    g_autofree char *stand_ins = target && has_16_bit_int(target) ? bundled_stand_ins_folder() : NULL;
    if (stand_ins) {
        g_autofree char *folder = g_build_filename(stand_ins, "short_int", NULL);
        flags_add(flags, "-isystem", folder);
    }
}
