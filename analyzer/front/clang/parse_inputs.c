#include "front/clang/parse_inputs.h"

#include "base/each.h"
#include "front/clang/precompiled.h"
#include "lex/directives.h"
#include "lex/words.h"

#include <string.h>

struct tracing {
    const struct parse *parse;
    struct disk *disk;
    GPtrArray *quoted_path, *angled_path;
    GHashTable *searched; /* names already sought along the whole path */
    bool has_unknown_names;
};

/* Looks where clang did, which notes each place that lacks the header. */
static void retrace(struct tracing *tracing, CXFile includer, const char *name, bool is_quoted)
{
    if (is_quoted) {
        CXString path = clang_getFileName(includer);
        g_autofree char *folder = g_path_get_dirname(clang_getCString(path));
        clang_disposeString(path);
        if (disk_has(tracing->disk, folder, name))
            return;
    }
    if (g_hash_table_add(tracing->searched, g_strconcat(is_quoted ? "\"" : "<", name, NULL)))
        disk_search(tracing->disk, is_quoted ? tracing->quoted_path : tracing->angled_path, name);
}

static enum CXChildVisitResult trace_directive(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                               CXClientData data)
{
    if (cursor.kind != CXCursor_InclusionDirective)
        return CXChildVisit_Continue;
    struct tracing *tracing = data;
    CXFile includer = NULL;
    unsigned offset = 0;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &includer, NULL, NULL, &offset);
    CXString spelling = clang_getCursorSpelling(cursor);
    const char *name = clang_getCString(spelling);
    size_t length = 0;
    const char *text = includer ? clang_getFileContents(tracing->parse->parsed, includer, &length) : NULL;
    /* A name that comes from a macro may be either kind, and a quoted one is sought in more places. */
    bool is_angled = text && offset < length && text[offset + strcspn(text + offset, "<\"\n")] == '<';
    if (text)
        retrace(tracing, includer, name, !is_angled);
    else
        disk_search(tracing->disk, tracing->quoted_path, name);
    clang_disposeString(spelling);
    return CXChildVisit_Continue;
}

/* A header that is only asked for is not read, but its removal would change the answer. */
static void depend_on_answer(struct tracing *tracing, CXFile asker, const char *name)
{
    CXString asker_path = clang_getFileName(asker);
    g_autofree char *beside = g_path_get_dirname(clang_getCString(asker_path));
    clang_disposeString(asker_path);
    const char *const folders[] = {disk_has(tracing->disk, beside, name) ? beside : NULL,
                                   disk_search(tracing->disk, tracing->quoted_path, name),
                                   disk_search(tracing->disk, tracing->angled_path, name)};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = folders[i] ? g_canonicalize_filename(name, folders[i]) : NULL;
        if (path)
            disk_depend_on_file(tracing->disk, path);
    }
}

/* clang keeps no record of __has_include. */
static void trace_questions(struct tracing *tracing, CXFile file)
{
    static const char question[] = "__has_include";
    size_t length = 0;
    const char *text = clang_getFileContents(tracing->parse->parsed, file, &length);
    if (!text || !memmem(text, length, question, strlen(question)))
        return;
    g_autoptr(Source) source = source_new("/", text, (uint32_t)length);
    for (const char *at = source->text; (at = strstr(at, question));) {
        at += strlen(question);
        struct span rest = text_from(source, (uint32_t)(at - source->text));
        struct span bracket = {0};
        bool is_quoted = false;
        g_autofree char *name = NULL;
        if (g_str_has_prefix(at, "_next"))
            rest.begin += strlen("_next");
        if (!next_word(&rest, &bracket) || !word_is(bracket, "("))
            continue;
        name = header_name_in(rest, &is_quoted);
        tracing->has_unknown_names |=
            !name &&
            !clang_Location_isInSystemHeader(clang_getLocationForOffset(tracing->parse->parsed, file, 0));
        if (name) {
            retrace(tracing, file, name, is_quoted);
            depend_on_answer(tracing, file, name);
        }
    }
}

static void trace_file(CXFile file, CXSourceLocation *stack G_GNUC_UNUSED, unsigned depth G_GNUC_UNUSED,
                       CXClientData data)
{
    struct tracing *tracing = data;
    CXString name = clang_getFileName(file);
    const char *path = clang_getCString(name);
    if (path && path[0] == '/' && disk_has(tracing->disk, "/", path)) {
        disk_depend_on_file(tracing->disk, path);
        trace_questions(tracing, file);
    }
    clang_disposeString(name);
}

static void watch_own_folder(CXFile file, CXSourceLocation *stack G_GNUC_UNUSED, unsigned depth G_GNUC_UNUSED,
                             CXClientData data)
{
    struct tracing *tracing = data;
    CXString name = clang_getFileName(file);
    const char *path = clang_getCString(name);
    if (path && path[0] == '/' &&
        !clang_Location_isInSystemHeader(clang_getLocationForOffset(tracing->parse->parsed, file, 0))) {
        g_autofree char *folder = g_path_get_dirname(path);
        disk_list(tracing->disk, folder);
    }
    clang_disposeString(name);
}

/* A macro hides which header __has_include asks for, so any new name where it may look counts as a change. */
static void watch_searched_folders(struct tracing *tracing)
{
    clang_getInclusions(tracing->parse->parsed, watch_own_folder, tracing);
    FOR_EACH(const char *, folder, tracing->quoted_path)
        disk_list(tracing->disk, folder);
}

static void trace_precompiled(struct tracing *tracing, const struct precompiled *precompiled)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, precompiled->files);
    for (void *path; g_hash_table_iter_next(&iterator, &path, NULL);)
        disk_depend_on_file(tracing->disk, path);
    g_hash_table_iter_init(&iterator, precompiled->included);
    for (void *name; g_hash_table_iter_next(&iterator, &name, NULL);)
        retrace(tracing, NULL, name, false);
}

void parse_note_inputs(const struct parse *parse, struct disk *disk)
{
    if (!parse->parsed)
        return;
    g_autoptr(GPtrArray) system_folders = flags_system_path(parse->flags);
    g_autoptr(GPtrArray) quoted_path = flags_search_path(parse->flags, true);
    g_autoptr(GPtrArray) angled_path = flags_search_path(parse->flags, false);
    g_ptr_array_extend(angled_path, system_folders, NULL, NULL);
    g_ptr_array_extend(quoted_path, system_folders, NULL, NULL);
    g_autoptr(GHashTable) searched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct tracing tracing = {parse, disk, quoted_path, angled_path, searched, false};
    if (parse->ahead.precompiled)
        trace_precompiled(&tracing, parse->ahead.precompiled);
    clang_getInclusions(parse->parsed, trace_file, &tracing);
    clang_visitChildren(clang_getTranslationUnitCursor(parse->parsed), trace_directive, &tracing);
    if (tracing.has_unknown_names)
        watch_searched_folders(&tracing);
}

struct sought {
    CXFile file;
    bool is_found;
};

static void compare_file(CXFile file, CXSourceLocation *stack G_GNUC_UNUSED, unsigned depth G_GNUC_UNUSED,
                         CXClientData data)
{
    struct sought *sought = data;
    sought->is_found |= clang_File_isEqual(file, sought->file) != 0;
}

bool parse_includes(const struct parse *parse, const char *path)
{
    struct sought sought = {parse->parsed ? clang_getFile(parse->parsed, path) : NULL, false};
    if (sought.file)
        clang_getInclusions(parse->parsed, compare_file, &sought);
    return sought.is_found;
}
