/* Where an #include leads. */
#include "front/safec/reading.h"

#include "base/each.h"

#include <string.h>

/* Outside a package, headers are also sought in this many folders above the file. */
enum { ANCESTORS_SEARCHED = 3 };

/* SafeC puts std/ itself on the include path, and imports the system's C headers. By first component. */
static const char *const library_names[] = {
    "std",    "alloc",    "async",  "collections", "crypto",    "debug",     "dsp",     "encoding",
    "fs",     "gui",      "hal",    "http",        "interrupt", "ipc",       "kernel",  "ml",
    "net",    "reactive", "rpc",    "sched",       "scx",       "serial",    "simd",    "sync",
    "test",   "wasm",     "atomic", "bit",         "convert",   "fmt",       "io",      "mem",
    "panic",  "prelude",  "result", "str",         "thread",    "assert",    "complex", "ctype",
    "errno",  "fenv",     "float",  "inttypes",    "limits",    "locale",    "math",    "setjmp",
    "signal", "stdalign", "stdarg", "stdatomic",   "stdbool",   "stdckdint", "stddef",  "stdint",
    "stdio",  "stdlib",   "string", "threads",     "time",      "wchar",     "arpa",    "dirent",
    "dlfcn",  "fcntl",    "netdb",  "netinet",     "poll",      "pthread",   "sys",     "unistd",
    NULL,
};

static void add_folder(struct reading *reading, const char *base, const char *below, bool is_external)
{
    struct search_folder *folder = ARENA_NEW(reading->arena, struct search_folder);
    folder->path = arena_own(reading->arena, g_build_filename(base, below, NULL), g_free);
    folder->is_external = is_external;
    g_ptr_array_add(reading->folders, folder);
}

static void add_flag_folders(struct reading *reading)
{
    static const char *const options[] = {"-I", "-iquote", "-isystem"};
    for (const char *const *flag = reading->request->flags; flag && *flag; flag++) {
        for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
            if (!g_str_has_prefix(*flag, options[i]))
                continue;
            const char *joined = *flag + strlen(options[i]);
            if (*joined || flag[1])
                add_folder(reading, *joined ? joined : flag[1], NULL, g_str_equal(options[i], "-isystem"));
        }
    }
}

static void add_package_folders(struct reading *reading, const char *package, bool is_external)
{
    add_folder(reading, package, "include", is_external);
    add_folder(reading, package, "src", is_external);
    add_folder(reading, package, NULL, is_external);
}

static const GPtrArray *search_folders(struct reading *reading)
{
    if (reading->folders->len > 0)
        return reading->folders;
    add_flag_folders(reading);
    if (reading->manifest) {
        add_package_folders(reading, reading->manifest->folder, false);
        FOR_EACH(const char *, dependency, reading->manifest->dependency_paths)
            add_package_folders(reading, dependency, true);
        return reading->folders;
    }
    const char *folder = reading->unit->path;
    for (int i = 0; i <= ANCESTORS_SEARCHED; i++) {
        folder = arena_own(reading->arena, g_path_get_dirname(folder), g_free);
        add_folder(reading, folder, NULL, false);
        add_folder(reading, folder, "include", false);
    }
    return reading->folders;
}

/* True if the header is there, even if it cannot be read. */
static bool try_folder(struct reading *reading, struct search_folder folder, const char *name,
                       struct span directive, struct file **header)
{
    g_autofree char *path =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder.path, name, NULL);
    if (!sc_file_exists(reading, path))
        return false;
    g_autoptr(GError) error = NULL;
    *header = sc_load_file(reading, path, &error);
    if (!*header)
        sc_file_problem(reading, directive, NULL,
                        arena_printf(reading->arena, "in the header '%s': %s", name, error->message));
    else if (!(*header)->first_root)
        (*header)->is_external = folder.is_external;
    return true;
}

static bool is_library_header(struct reading *reading, const char *name, bool is_quoted)
{
    g_autofree char *first = g_strndup(name, strcspn(name, "/."));
    g_autofree char *system_path = g_build_filename("/usr/include", name, NULL);
    /* Outside a package, not all of the project's folders are known, and "net/peer.h" may lie in one. */
    if (is_quoted && !reading->manifest)
        return g_str_equal(first, "std") || sc_library_parent(reading, reading->unit->path);
    return g_strv_contains(library_names, first) || sc_file_exists(reading, system_path);
}

struct file *sc_find_header(struct reading *reading, const struct file *includer, const char *name,
                            bool is_quoted, struct span directive)
{
    struct file *header = NULL;
    /* The library is known without being read, so a result is the same whether or not it is installed. */
    if (g_str_has_prefix(name, "std/")) {
        if (reading->library_parent)
            try_folder(reading, (struct search_folder){reading->library_parent, false}, name, directive,
                       &header);
        return header;
    }
    g_autofree char *beside = g_path_get_dirname(includer->source->path);
    if (is_quoted &&
        try_folder(reading, (struct search_folder){beside, includer->is_external}, name, directive, &header))
        return header;
    const GPtrArray *folders = search_folders(reading);
    FOR_EACH(const struct search_folder *, folder, folders) {
        if (try_folder(reading, *folder, name, directive, &header))
            return header;
    }
    if (!is_library_header(reading, name, is_quoted)) {
        const char *reason = arena_printf(
            reading->arena, "the header '%s' was not found; name its folder with -I after '--'", name);
        struct problem *problem = sc_file_problem(reading, directive, NULL, reason);
        if (problem) {
            problem->kind = PROBLEM_MISSING_HEADER;
            problem->subject = arena_string(reading->arena, name);
        }
    }
    return NULL;
}

const char *sc_library_parent(struct reading *reading, const char *path)
{
    const char *library = g_strrstr(path, "/std/");
    if (!library)
        return NULL;
    const char *parent = arena_printf(reading->arena, "%.*s/", (int)(library - path), path);
    /* Any folder may be called std, but the library has these headers. */
    g_autofree char *prelude = g_build_filename(parent, "std", "prelude.h", NULL);
    g_autofree char *macros = g_build_filename(parent, "std", "async", "coro.h", NULL);
    return sc_file_exists(reading, prelude) || sc_file_exists(reading, macros) ? parent : NULL;
}
