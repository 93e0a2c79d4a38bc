#include "front/clang/parse.h"

#include "base/arena.h"
#include "base/each.h"
#include "base/system.h"
#include "front/clang/precompiled.h"
#include "front/clang/stand_in_set.h"
#include "project/bundled.h"

#include <string.h>

enum { FIRST_CLANG_WITH_DEFER = 22 };

static const char undeclared_call_option[] = "-Wimplicit-function-declaration";

/* They exist only for the parser. The folder makes the list a system header. */
#define AHEAD_FOLDER "/corolint-ahead"
#define AHEAD_LIST "corolint-standard-headers.h"

/* glibc asks for one of these on each target that it was not installed for. All they hold is a list of stubs.
 */
static const char *const libc_stubs[] = {"/usr/include/gnu/stubs-32.h", "/usr/include/gnu/stubs-soft.h"};

struct parser {
    CXIndex index;       /* made on first use */
    CXIndex local_index; /* its parses do not list what is precompiled, which would load all of it */
    char *bundled_headers;
    char *amended_headers; /* they come ahead of the system's */
    char *c_library;       /* for a system that has no such headers */
    bool keeps_warm;
    bool has_defer;
    GHashTable *verdicts; /* flags on one line -> whether they are accepted */
};

struct parser *parser_new(bool keeps_warm)
{
    struct parser *parser = g_new0(struct parser, 1);
    parser->keeps_warm = keeps_warm;
    parser->verdicts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return parser;
}

void parser_free(struct parser *parser)
{
    g_clear_pointer(&parser->index, clang_disposeIndex);
    g_clear_pointer(&parser->local_index, clang_disposeIndex);
    g_hash_table_unref(parser->verdicts);
    g_free(parser->bundled_headers);
    g_free(parser->amended_headers);
    g_free(parser->c_library);
    g_free(parser);
}

static char *take_string(CXString string)
{
    char *copy = g_strdup(clang_getCString(string));
    clang_disposeString(string);
    return copy;
}

static void start(struct parser *parser)
{
    /* Each parse would otherwise start a thread. */
    g_setenv("LIBCLANG_NOTHREADS", "1", FALSE);
    system_prepare_for_parsing();
    CXIndexOptions options = {.Size = sizeof options, .StorePreamblesInMemory = 1};
    parser->index = clang_createIndexWithOptions(&options);
    options.ExcludeDeclarationsFromPCH = 1;
    parser->local_index = clang_createIndexWithOptions(&options);
    parser->bundled_headers = bundled_headers_folder();
    g_autofree char *stand_ins = bundled_stand_ins_folder();
    parser->amended_headers = stand_ins ? g_build_filename(stand_ins, "system", NULL) : NULL;
    parser->c_library =
        g_file_test("/usr/include/stdio.h", G_FILE_TEST_EXISTS) ? NULL : bundled_c_library_folder();
    g_autofree char *version = take_string(clang_getClangVersion());
    const char *number = strstr(version, "version ");
    parser->has_defer =
        number && g_ascii_strtoull(number + strlen("version "), NULL, 10) >= FIRST_CLANG_WITH_DEFER;
}

static void add_flag(GStrvBuilder *line, const char *flag, enum dialect dialect)
{
    if (g_str_has_prefix(flag, "-include")) {
        /* The driver would take a precompiled header beside it, which another compiler wrote. */
        g_strv_builder_add_many(line, "-Xclang", "-include", "-Xclang", flag + strlen("-include"), NULL);
    } else if (!g_str_has_prefix(flag, "-std=") || (strstr(flag, "++") != NULL) == (dialect == DIALECT_CXX)) {
        g_strv_builder_add(line, flag);
    }
}

static GStrv command_line(const struct parser *parser, const struct flags *flags, struct headers_ahead ahead)
{
    g_autoptr(GStrvBuilder) line = g_strv_builder_new();
    /* Without warnings, old C is accepted too: what clang now rejects in it are warnings made errors. */
    g_strv_builder_add_many(line, flags->dialect == DIALECT_CXX ? "-xc++" : "-xc", "-D__COROLINT__",
                            "-resource-dir", builtin_resource_folder(), "-ferror-limit=0",
                            "-fno-spell-checking", "-Wno-everything", undeclared_call_option,
                            "-Wno-error=implicit-function-declaration", NULL);
    if (ahead.precompiled)
        g_strv_builder_add_many(line, "-Xclang", "-include-pch", "-Xclang", ahead.precompiled->path,
                                "-Xclang", "-fno-validate-pch", NULL);
    else if (ahead.list)
        g_strv_builder_add_many(line, "-idirafter", AHEAD_FOLDER, "-Xclang", "-include", "-Xclang",
                                AHEAD_LIST, NULL);
    if (parser->has_defer && flags->dialect != DIALECT_CXX)
        g_strv_builder_add(line, "-fdefer-ts");
    if (parser->amended_headers)
        g_strv_builder_add_many(line, "-isystem", parser->amended_headers, NULL);
    FOR_EACH(const char *, flag, flags->kept)
        add_flag(line, flag, flags->dialect);
    if (parser->bundled_headers)
        g_strv_builder_add_many(line, "-idirafter", parser->bundled_headers, NULL);
    if (parser->c_library && !flags_value(flags, "--target=") && !flags_value(flags, "--sysroot=") &&
        !flags_have(flags, "-nostdinc"))
        g_strv_builder_add_many(line, "-idirafter", parser->c_library, NULL);
    return g_strv_builder_end(line);
}

static void add_unsaved(GArray *files, const char *path, const char *text)
{
    struct CXUnsavedFile file = {path, text, strlen(text)};
    g_array_append_val(files, file);
}

static GArray *unsaved_files(const struct flags *flags, GHashTable *overlays)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    for (size_t i = 0; flags_value(flags, "-idirafter/usr/include") && i < G_N_ELEMENTS(libc_stubs); i++)
        add_unsaved(files, libc_stubs[i], "");
    if (!overlays)
        return files;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, overlays);
    for (void *path, *text; g_hash_table_iter_next(&iterator, &path, &text);)
        add_unsaved(files, path, text);
    return files;
}

static void obstacle_free(void *data)
{
    struct obstacle *obstacle = data;
    g_free(obstacle->file);
    g_free(obstacle->header);
    g_free(obstacle);
}

static void note_obstacle(struct parse *parse, CXFile file, unsigned offset, const char *message)
{
    size_t length = 0;
    const char *text = clang_getFileContents(parse->parsed, file, &length);
    const char *at = text && offset < length ? text + offset : "";
    const char *name_end = message[0] == '\'' ? strstr(message, "' file not found") : NULL;
    if (!name_end && strncmp(at, "error", MIN(strlen("error"), length - offset)) != 0)
        return;
    struct obstacle *obstacle = g_new0(struct obstacle, 1);
    g_autofree char *spelled = take_string(clang_getFileName(file));
    obstacle->file = g_canonicalize_filename(spelled, NULL);
    obstacle->offset = offset;
    obstacle->header = name_end ? g_strndup(message + 1, (size_t)(name_end - message) - 1) : NULL;
    obstacle->is_quoted = *at == '"';
    parse->missing_headers += name_end != NULL;
    g_ptr_array_add(parse->obstacles, obstacle);
}

static bool names_new_keyword(const char *message)
{
    static const char *const keywords[] = {"'bool'",     "'true'",      "'false'",        "'nullptr'",
                                           "'concept'",  "'constexpr'", "'consteval'",    "'co_await'",
                                           "'requires'", "'char8_t'",   "namespace 'std'"};
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
        if (strstr(message, keywords[i]))
            return true;
    }
    return false;
}

static void note_diagnostic(struct parse *parse, CXDiagnostic diagnostic)
{
    g_autofree char *option = take_string(clang_getDiagnosticOption(diagnostic, NULL));
    parse->undeclared_calls += g_strcmp0(option, undeclared_call_option) == 0;
    if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error || g_str_has_prefix(option, "-W"))
        return;
    g_autofree char *message = take_string(clang_getDiagnosticSpelling(diagnostic));
    CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    CXFile file = NULL;
    unsigned offset = 0;
    clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
    parse->errors++;
    g_ptr_array_add(parse->files_at_fault, file);
    parse->has_bad_flags |= clang_equalLocations(location, clang_getNullLocation()) != 0;
    parse->lacks_new_keywords |= names_new_keyword(message);
    if (file)
        note_obstacle(parse, file, offset, message);
}

static void sum_up(struct parse *parse)
{
    g_ptr_array_set_size(parse->obstacles, 0);
    g_ptr_array_set_size(parse->files_at_fault, 0);
    parse->missing_headers = parse->errors = parse->undeclared_calls = 0;
    parse->lacks_new_keywords = false;
    parse->has_bad_flags = !parse->parsed;
    if (!parse->parsed) {
        parse->missing_headers = parse->errors = G_MAXUINT;
        return;
    }
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(parse->parsed);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++)
        note_diagnostic(parse, clang_getDiagnosticInSet(all, i));
}

static bool overlays_any(GHashTable *overlays, const struct precompiled *precompiled)
{
    g_autoptr(GList) paths = overlays && precompiled ? g_hash_table_get_keys(overlays) : NULL;
    for (const GList *path = paths; path; path = path->next) {
        if (g_hash_table_contains(precompiled->files, path->data))
            return true;
    }
    return false;
}

static struct parse *run_clang(struct parser *parser, const char *path, const struct flags *flags,
                               GHashTable *overlays, struct headers_ahead ahead, unsigned options)
{
    if (!parser->index)
        start(parser);
    if (overlays_any(overlays, ahead.precompiled))
        ahead.precompiled = NULL;
    g_auto(GStrv) line = command_line(parser, flags, ahead);
    g_autoptr(GArray) unsaved = unsaved_files(flags, overlays);
    if (ahead.list && !ahead.precompiled)
        add_unsaved(unsaved, AHEAD_FOLDER "/" AHEAD_LIST, ahead.list);
    /* Templates are read as written, so the parse can end before it instantiates their functions. */
    options |= CXTranslationUnit_Incomplete | CXTranslationUnit_DetailedPreprocessingRecord |
               CXTranslationUnit_KeepGoing;
    struct parse *parse = g_new0(struct parse, 1);
    parse->path = g_strdup(path);
    parse->flags = flags_copy(flags);
    struct arena *arena = arena_new();
    parse->ahead =
        (struct headers_ahead){arena_string(arena, ahead.list), precompiled_acquire(ahead.precompiled)};
    parse->memory = ARENA_NEW(arena, struct parse_memory);
    *parse->memory = (struct parse_memory){arena, arena_table(arena, g_str_hash, g_str_equal),
                                           arena_table(arena, g_str_hash, g_str_equal)};
    parse->files_at_fault = g_ptr_array_new();
    parse->obstacles = g_ptr_array_new_with_free_func(obstacle_free);
    parse->parsed = clang_parseTranslationUnit(ahead.list ? parser->local_index : parser->index, path,
                                               (const char *const *)line, (int)g_strv_length(line),
                                               (struct CXUnsavedFile *)unsaved->data, unsaved->len, options);
    sum_up(parse);
    return parse;
}

struct parse *parser_parse(struct parser *parser, const char *path, const struct flags *flags,
                           GHashTable *overlays, struct headers_ahead ahead)
{
    return run_clang(parser, path, flags, overlays, ahead,
                     parser->keeps_warm ? CXTranslationUnit_PrecompiledPreamble : 0);
}

struct parse *parser_parse_for_saving(struct parser *parser, const char *list, const struct flags *flags)
{
    static const char empty_file[] = AHEAD_FOLDER "/empty.h";
    g_autoptr(GHashTable) overlays = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(overlays, (void *)empty_file, "");
    return run_clang(parser, empty_file, flags, overlays, (struct headers_ahead){list, NULL},
                     CXTranslationUnit_ForSerialization);
}

struct parse *parser_parse_with(struct parser *parser, const struct parse *earlier,
                                struct stand_ins *stand_ins, GHashTable *overlays)
{
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter iterator;
    if (overlays)
        g_hash_table_iter_init(&iterator, overlays);
    for (void *path, *text; overlays && g_hash_table_iter_next(&iterator, &path, &text);)
        g_hash_table_insert(texts, path, text);
    stand_ins_add_overlays(stand_ins, texts);
    g_autoptr(Flags) flags = flags_copy(earlier->flags);
    g_ptr_array_insert(flags->kept, 0, g_strdup("-include" STAND_IN_HEADER));
    g_ptr_array_add(flags->kept, g_strdup("-fdollars-in-identifiers"));
    struct parse *parse = parser_parse(parser, earlier->path, flags, texts, earlier->ahead);
    flags_free(parse->flags);
    parse->flags = flags_copy(earlier->flags);
    parse->stand_ins = stand_ins_ref(stand_ins);
    return parse;
}

void parser_reparse(struct parse *parse, GHashTable *overlays)
{
    g_autoptr(GArray) unsaved = unsaved_files(parse->flags, overlays);
    parse->reparses++;
    if (parse->parsed &&
        clang_reparseTranslationUnit(parse->parsed, unsaved->len, (struct CXUnsavedFile *)unsaved->data,
                                     clang_defaultReparseOptions(parse->parsed)) != 0)
        g_clear_pointer(&parse->parsed, clang_disposeTranslationUnit);
    sum_up(parse);
}

void parse_free(struct parse *parse)
{
    g_clear_pointer(&parse->parsed, clang_disposeTranslationUnit);
    g_ptr_array_unref(parse->obstacles);
    g_ptr_array_unref(parse->files_at_fault);
    g_clear_pointer(&parse->stand_ins, stand_ins_unref);
    g_clear_pointer(&parse->ahead.precompiled, precompiled_release);
    arena_free(parse->memory->arena);
    flags_free(parse->flags);
    g_free(parse->path);
    g_free(parse);
}

enum language parse_language(const struct parse *parse)
{
    return parse->flags->dialect == DIALECT_CXX ? LANGUAGE_CXX : LANGUAGE_C;
}

unsigned parse_errors_in(const struct parse *parse, const char *path)
{
    if (!parse->parsed)
        return parse->errors;
    CXFile wanted = clang_getFile(parse->parsed, path);
    unsigned count = 0;
    FOR_EACH(CXFile, file, parse->files_at_fault)
        count += file && clang_File_isEqual(file, wanted);
    return count;
}

bool parser_accepts(struct parser *parser, const struct flags *flags)
{
    g_auto(GStrv) line = command_line(parser, flags, (struct headers_ahead){0});
    g_autofree char *key = g_strjoinv("\n", line);
    void *verdict = NULL;
    if (g_hash_table_lookup_extended(parser->verdicts, key, NULL, &verdict))
        return verdict != NULL;
    g_autoptr(Parse) trial = parser_parse(parser, "/dev/null", flags, NULL, (struct headers_ahead){0});
    g_hash_table_insert(parser->verdicts, g_steal_pointer(&key), GINT_TO_POINTER(trial->errors == 0));
    return trial->errors == 0;
}
