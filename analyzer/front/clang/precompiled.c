#include "front/clang/precompiled.h"

#include "base/each.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum { MOST_KEPT = 16 };

static const char list_path[] = "/corolint/standard-headers.hpp";

struct kept {
    char *list;
    struct flags *flags;
    struct precompiled *precompiled; /* NULL if it failed */
};

struct precompiler {
    GPtrArray *kept; /* the most recently used last */
};

static void precompiled_clear(void *data)
{
    const struct precompiled *precompiled = data;
    g_hash_table_unref(precompiled->censuses);
    close(precompiled->file);
    g_free(precompiled->path);
    g_hash_table_unref(precompiled->files);
    g_hash_table_unref(precompiled->names);
}

struct precompiled *precompiled_acquire(struct precompiled *precompiled)
{
    return precompiled ? g_rc_box_acquire(precompiled) : NULL;
}

void precompiled_release(struct precompiled *precompiled)
{
    g_rc_box_release_full(precompiled, precompiled_clear);
}

static void kept_free(void *data)
{
    struct kept *kept = data;
    g_clear_pointer(&kept->precompiled, precompiled_release);
    flags_free(kept->flags);
    g_free(kept->list);
    g_free(kept);
}

struct precompiler *precompiler_new(void)
{
    struct precompiler *precompiler = g_new(struct precompiler, 1);
    precompiler->kept = g_ptr_array_new_with_free_func(kept_free);
    return precompiler;
}

void precompiler_free(struct precompiler *precompiler)
{
    g_ptr_array_unref(precompiler->kept);
    g_free(precompiler);
}

/* The language lets only reserved macros change a standard header. */
static bool bears_on_library(const char *flag)
{
    if (flag[1] == 'D' || flag[1] == 'U')
        return flag[2] == '_';
    if (flag[1] == 'I' || g_str_has_prefix(flag, "-iquote") || flag_forced_header(flag))
        return false;
    return !flag_folder(flag) || g_file_test(flag_folder(flag), G_FILE_TEST_IS_DIR);
}

static enum CXChildVisitResult note_directive(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                              CXClientData data)
{
    struct precompiled *precompiled = data;
    if (cursor.kind != CXCursor_InclusionDirective)
        return CXChildVisit_Continue;
    precompiled->directives++;
    CXString name = clang_getCursorSpelling(cursor);
    CXString path = clang_getFileName(clang_getIncludedFile(cursor));
    g_hash_table_add(precompiled->names, g_strdup(clang_getCString(name)));
    if (g_hash_table_add(precompiled->files, g_strdup(clang_getCString(path))))
        g_hash_table_add(precompiled->files, real_path(clang_getCString(path)));
    clang_disposeString(name);
    clang_disposeString(path);
    return CXChildVisit_Continue;
}

/* The file loses its name at once, since a worker may be killed at any time. */
static int save_nameless(CXTranslationUnit parsed)
{
    g_autofree char *folder = g_dir_make_tmp("corolint-XXXXXX", NULL);
    if (!folder)
        return -1;
    g_autofree char *path = g_build_filename(folder, "standard.pch", NULL);
    bool is_saved = clang_saveTranslationUnit(parsed, path, CXSaveTranslationUnit_None) == CXSaveError_None;
    int file = is_saved ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    g_remove(path);
    g_rmdir(folder);
    return file;
}

static struct precompiled *compile(struct parser *parser, char *list, const struct flags *flags)
{
    g_autoptr(GHashTable) overlays = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(overlays, (void *)list_path, list);
    g_autoptr(Parse) parse = parser_parse_for_saving(parser, list_path, flags, overlays);
    int file = parse->errors == 0 ? save_nameless(parse->parsed) : -1;
    if (file < 0)
        return NULL;
    CXSourceRangeList *skipped = clang_getAllSkippedRanges(parse->parsed);
    struct precompiled *precompiled = g_rc_box_new(struct precompiled);
    *precompiled = (struct precompiled){
        .file = file,
        .path = g_strdup_printf("/dev/fd/%d", file),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .skipped_ranges = skipped->count,
        .censuses =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref),
    };
    clang_disposeSourceRangeList(skipped);
    clang_visitChildren(clang_getTranslationUnitCursor(parse->parsed), note_directive, precompiled);
    /* A bare chroot has no /dev/fd. */
    if (!g_file_test(precompiled->path, G_FILE_TEST_EXISTS))
        g_clear_pointer(&precompiled, precompiled_release);
    return precompiled;
}

struct precompiled *precompile(struct precompiler *precompiler, struct parser *parser,
                               const GPtrArray *headers, const struct flags *flags)
{
    g_autoptr(GString) list = g_string_new(NULL);
    FOR_EACH(const char *, name, headers)
        g_string_append_printf(list, "#include <%s>\n", name);
    g_autoptr(Flags) own = flags_copy(flags);
    for (guint i = own->kept->len; i-- > 0;) {
        if (!bears_on_library(own->kept->pdata[i]))
            g_ptr_array_remove_index(own->kept, i);
    }
    FOR_EACH(struct kept *, kept, precompiler->kept) {
        if (!g_str_equal(kept->list, list->str) || !flags_equal(kept->flags, own))
            continue;
        g_ptr_array_add(precompiler->kept, g_ptr_array_steal_index(precompiler->kept, kept_at));
        return kept->precompiled;
    }
    if (precompiler->kept->len == MOST_KEPT)
        g_ptr_array_remove_index(precompiler->kept, 0);
    struct kept *kept = g_new(struct kept, 1);
    *kept = (struct kept){g_strdup(list->str), flags_copy(own), compile(parser, list->str, own)};
    g_ptr_array_add(precompiler->kept, kept);
    return kept->precompiled;
}
