#include "front/clang/precompiled.h"

#include "base/each.h"
#include "front/clang/known_names.h"
#include "front/clang/macros.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* Precompiling C's headers costs what it saves in three parses. For C++ it pays at the second. */
enum { MOST_KEPT = 24, USES_THAT_PAY_IN_C = 3 };

struct kept {
    char *list;
    struct flags *flags;
    unsigned uses;
    struct precompiled *precompiled; /* NULL if it does not pay yet, or failed */
};

struct precompiler {
    GPtrArray *kept; /* the most recently used last */
};

static void precompiled_clear(void *data)
{
    const struct precompiled *precompiled = data;
    close(precompiled->file);
    arena_free(precompiled->arena);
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

/* A standard header is changed only by a reserved macro, or one that renames a keyword or a function. */
static bool bears_on_library(const char *flag)
{
    if (flag[1] == 'D' || flag[1] == 'U')
        return flag[2] == '_' || g_ascii_islower(flag[2]);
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
    CXFile file = clang_getIncludedFile(cursor);
    CXString name = clang_getCursorSpelling(cursor);
    CXString path = clang_getFileName(file);
    struct arena *arena = precompiled->arena;
    /* The list of headers is no file on the disk. */
    if (!g_hash_table_contains(precompiled->files, clang_getCString(path)) &&
        g_file_test(clang_getCString(path), G_FILE_TEST_EXISTS)) {
        g_hash_table_add(precompiled->files, (void *)arena_string(arena, clang_getCString(path)));
        g_hash_table_add(precompiled->files, arena_own(arena, real_path(clang_getCString(path)), g_free));
    }
    g_hash_table_add(precompiled->included, (void *)arena_string(arena, clang_getCString(name)));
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

static struct precompiled *compile(struct parser *parser, const char *list, const struct flags *flags)
{
    g_autoptr(Parse) parse = parser_parse_for_saving(parser, list, flags);
    int file = parse->errors == 0 ? save_nameless(parse->parsed) : -1;
    if (file < 0)
        return NULL;
    CXSourceRangeList *skipped = clang_getAllSkippedRanges(parse->parsed);
    struct precompiled *precompiled = g_rc_box_new(struct precompiled);
    struct arena *arena = arena_new();
    *precompiled = (struct precompiled){
        .arena = arena,
        .file = file,
        .path = arena_printf(arena, "/dev/fd/%d", file),
        .files = arena_table(arena, g_str_hash, g_str_equal),
        .included = arena_table(arena, g_str_hash, g_str_equal),
        .skipped_ranges = skipped->count,
        .macros = list_all_macros(arena, parse),
        .functions = list_all_functions(arena, parse),
        .names = list_library_names(arena, parse),
    };
    clang_disposeSourceRangeList(skipped);
    clang_visitChildren(clang_getTranslationUnitCursor(parse->parsed), note_directive, precompiled);
    /* A bare chroot has no /dev/fd. */
    if (!g_file_test(precompiled->path, G_FILE_TEST_EXISTS))
        g_clear_pointer(&precompiled, precompiled_release);
    return precompiled;
}

/* Moves it to the end of the list. */
static struct kept *kept_for(struct precompiler *precompiler, const char *list, const struct flags *flags)
{
    FOR_EACH(struct kept *, kept, precompiler->kept) {
        if (!g_str_equal(kept->list, list) || !flags_equal(kept->flags, flags))
            continue;
        g_ptr_array_add(precompiler->kept, g_ptr_array_steal_index(precompiler->kept, kept_at));
        return kept;
    }
    if (precompiler->kept->len == MOST_KEPT)
        g_ptr_array_remove_index(precompiler->kept, 0);
    struct kept *kept = g_new(struct kept, 1);
    *kept = (struct kept){g_strdup(list), flags_copy(flags), 0, NULL};
    g_ptr_array_add(precompiler->kept, kept);
    return kept;
}

struct headers_ahead precompile(struct precompiler *precompiler, struct parser *parser,
                                const GPtrArray *headers, const struct flags *flags)
{
    g_autoptr(GString) list = g_string_new(NULL);
    /* One that is missing is to be reported where the user's code includes it. */
    FOR_EACH(const char *, name, headers)
        g_string_append_printf(list, "#if __has_include(<%s>)\n#include <%s>\n#endif\n", name, name);
    g_autoptr(Flags) own = flags_copy(flags);
    for (guint i = own->kept->len; i-- > 0;) {
        if (!bears_on_library(own->kept->pdata[i]))
            g_ptr_array_remove_index(own->kept, i);
    }
    struct kept *kept = kept_for(precompiler, list->str, own);
    if (++kept->uses == (flags->dialect == DIALECT_CXX ? 1 : USES_THAT_PAY_IN_C))
        kept->precompiled = compile(parser, kept->list, own);
    return (struct headers_ahead){kept->list, kept->precompiled};
}
