#include "project/standard_includes.h"

#include "base/each.h"
#include "project/path_hints.h"
#include "project/questions.h"

enum { MOST_INCLUDERS = 12 };

/*
 * Those that take longest to parse, each with the headers that include it in turn. To precompile a new list
 * costs about two parses, so the table is short: more files then have the same list.
 */
static const char *const large_cxx_headers[][MOST_INCLUDERS] = {
    {"string", "ostream", "iostream", "sstream", "fstream", "stdexcept", "system_error", "random", "future",
     "regex"},
    {"functional"},
    {"chrono"},
    {"cmath", "math.h", "random"},
    {"ostream", "iostream", "sstream", "fstream"},
    {"future"},
    {"regex"},
    {NULL},
};

static const char *const large_c_headers[][MOST_INCLUDERS] = {
    {"stdint.h", "inttypes.h"},
    {"inttypes.h"},
    {"stdio.h"},
    {"stdlib.h"},
    {"string.h"},
    {"math.h"},
    {"ctype.h"},
    {"time.h"},
    {"unistd.h"},
    {NULL},
};

/* They choose what the C library declares, and must come before its first header. */
static const char *const feature_test_macros[] = {
    "_GNU_SOURCE",
    "_DEFAULT_SOURCE",
    "_BSD_SOURCE",
    "_SVID_SOURCE",
    "_POSIX_SOURCE",
    "_POSIX_C_SOURCE",
    "_XOPEN_SOURCE",
    "_ISOC99_SOURCE",
    "_ISOC11_SOURCE",
    "_DARWIN_C_SOURCE",
    "_LARGEFILE64_SOURCE",
    "_FILE_OFFSET_BITS",
    "__STDC_WANT_LIB_EXT2__",
};

struct walk {
    struct disk *disk;
    struct index *index;
    const char *root;
    GPtrArray *quoted_path, *angled_path;
    GPtrArray *files;
    GHashTable *seen;
    GHashTable *outside; /* the names that lead out of the project */
};

static void add_file(struct walk *walk, const char *path)
{
    const struct indexed_file *file = index_file(walk->index, path);
    if (g_hash_table_add(walk->seen, (void *)file))
        g_ptr_array_add(walk->files, (void *)file);
}

/* Adds the files that those listed include: for sure, or else perhaps. */
static void follow_inclusions(struct walk *walk, bool is_sure)
{
    FOR_EACH(const struct indexed_file *, file, walk->files) {
        struct outline rest = file->outline;
        for (struct inclusion inclusion; outline_next_inclusion(&rest, &inclusion);) {
            unsigned doubts = inclusion.flags & ~(unsigned)INCLUSION_QUOTED;
            if (is_sure ? doubts != 0 : doubts & INCLUSION_OPTIONAL)
                continue;
            bool is_quoted = inclusion.flags & INCLUSION_QUOTED;
            g_autofree char *found =
                disk_find_header(walk->disk, is_quoted ? file->path : NULL,
                                 is_quoted ? walk->quoted_path : walk->angled_path, inclusion.name);
            if (found && (!is_sure || is_inside(found, walk->root)))
                add_file(walk, found);
            else if (is_sure)
                g_hash_table_add(walk->outside, (void *)inclusion.name);
        }
    }
}

static bool may_choose_features(struct walk *walk, const struct flags *flags)
{
    FOR_EACH(const char *, flag, flags->kept) {
        g_autofree char *header =
            flag_forced_header(flag) ? g_strdup(flag_forced_header(flag)) : flag_defined_header(flag);
        g_autofree char *found =
            header ? disk_find_header(walk->disk, NULL, walk->quoted_path, header) : NULL;
        if (found)
            add_file(walk, found);
    }
    follow_inclusions(walk, false);
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(feature_test_macros); i++)
        g_hash_table_add(keys, GSIZE_TO_POINTER(key_of_name(feature_test_macros[i])));
    FOR_EACH(const struct indexed_file *, file, walk->files) {
        struct outline rest = file->outline;
        for (const struct outline_record *record; (record = outline_next_record(&rest));) {
            if (record->kind == RECORD_MACRO && g_hash_table_contains(keys, GSIZE_TO_POINTER(record->name)))
                return true;
        }
    }
    return false;
}

GPtrArray *standard_includes_of(struct projects *projects, const char *path, const struct flags *flags)
{
    g_autoptr(GPtrArray) quoted_path = flags_search_path(flags, true);
    g_autoptr(GPtrArray) angled_path = flags_search_path(flags, false);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) outside = g_hash_table_new(g_str_hash, g_str_equal);
    struct walk walk = {projects_disk(projects),
                        project_index(projects, path),
                        project_root(projects, path),
                        quoted_path,
                        angled_path,
                        files,
                        seen,
                        outside};
    add_file(&walk, path);
    follow_inclusions(&walk, true);
    bool is_cxx = flags->dialect == DIALECT_CXX;
    GPtrArray *names = g_ptr_array_new();
    for (const char *const(*row)[MOST_INCLUDERS] = is_cxx ? large_cxx_headers : large_c_headers; **row;
         row++) {
        const char *const *name = *row;
        while (*name && !g_hash_table_contains(outside, *name))
            name++;
        if (*name)
            g_ptr_array_add(names, (void *)**row);
    }
    /* C++ compilers turn all features on. */
    if (!is_cxx && names->len > 0 && may_choose_features(&walk, flags))
        g_ptr_array_set_size(names, 0);
    return names;
}
