#include "front/clang/macros.h"

#include "front/clang/precompiled.h"
#include "front/clang/stand_in_set.h"
#include "front/clang/top_level.h"
#include "lex/words.h"
#include "project/bundled.h"
#include "project/path_hints.h"
#include "project/relevance.h"

#include <string.h>

/* It lives as long as the parse, through its reparses. */
struct macro {
    CXCursor cursor;   /* null if it is precompiled */
    unsigned reparses; /* when the cursor was valid */
    const char *text;  /* NULL until it is needed, like the path */
    const char *path;  /* NULL for a macro of the compiler or the command line */
};

struct known_name {
    const struct macro *macro; /* NULL for a function */
    bool is_read;
    unsigned traits;
    const char *missing;
};

struct parse_macros {
    struct arena *arena;
    const struct parse *parse;
    CXFile stand_ins;
    trait_lookup *elsewhere;
    void *data;
    GHashTable *names;     /* those that were asked for and are known */
    GHashTable *functions; /* name -> its first declaration; filled on first use */
};

struct parse_macros *parse_macros_new(struct arena *arena, const struct parse *parse, CXFile stand_ins,
                                      trait_lookup *elsewhere, void *data)
{
    struct parse_macros *macros = ARENA_NEW(arena, struct parse_macros);
    *macros = (struct parse_macros){
        arena, parse, stand_ins, elsewhere, data, arena_table(arena, g_str_hash, g_str_equal), NULL};
    return macros;
}

/* A zeroed value that holds its key after it. */
static void *add_entry(GHashTable *table, struct arena *arena, const char *name, size_t size)
{
    char *value = arena_alloc(arena, size + strlen(name) + 1);
    g_hash_table_insert(table, memcpy(value + size, name, strlen(name) + 1), value);
    return value;
}

struct listing {
    const struct parse *parse;
    struct arena *arena;
    GHashTable *table;
};

static enum CXChildVisitResult note_macro(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    const struct listing *listing = data;
    if (cursor.kind != CXCursor_MacroDefinition)
        return CXChildVisit_Continue;
    CXString spelling = clang_getCursorSpelling(cursor);
    struct macro *macro = g_hash_table_lookup(listing->table, clang_getCString(spelling));
    if (!macro)
        macro = add_entry(listing->table, listing->arena, clang_getCString(spelling), sizeof *macro);
    macro->cursor = cursor;
    macro->reparses = listing->parse->reparses;
    clang_disposeString(spelling);
    return CXChildVisit_Continue;
}

static void list_macros(struct listing listing)
{
    clang_visitChildren(clang_getTranslationUnitCursor(listing.parse->parsed), note_macro, &listing);
}

static enum CXChildVisitResult note_function(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                             CXClientData data)
{
    const struct listing *listing = data;
    if (cursor.kind == CXCursor_FunctionDecl && !clang_isInvalidDeclaration(cursor)) {
        CXString spelling = clang_getCursorSpelling(cursor);
        const char *name = clang_getCString(spelling);
        if (!g_hash_table_contains(listing->table, name))
            *(CXCursor *)add_entry(listing->table, listing->arena, name, sizeof cursor) = cursor;
        clang_disposeString(spelling);
    }
    return cursor.kind == CXCursor_LinkageSpec ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

GHashTable *list_all_functions(struct arena *arena, const struct parse *parse)
{
    struct listing listing = {parse, arena, arena_table(arena, g_str_hash, g_str_equal)};
    visit_declarations(parse->parsed, note_function, &listing);
    return listing.table;
}

static CXFile file_of(CXCursor cursor)
{
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return file;
}

/* From clang's tokens, since a macro of the command line has no file. */
static void read_definition(struct arena *arena, const struct parse *parse, struct macro *macro)
{
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(parse->parsed, clang_getCursorExtent(macro->cursor), &tokens, &count);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        CXString spelling = clang_getTokenSpelling(parse->parsed, tokens[i]);
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment)
            g_string_append(text, clang_getCString(spelling));
        if (i > 0 || !clang_Cursor_isMacroFunctionLike(macro->cursor))
            g_string_append_c(text, ' ');
        clang_disposeString(spelling);
    }
    clang_disposeTokens(parse->parsed, tokens, count);
    macro->text = arena_string(arena, text->str);
    CXFile file = file_of(macro->cursor);
    CXString path = clang_getFileName(file);
    macro->path = file ? arena_string(arena, clang_getCString(path)) : NULL;
    clang_disposeString(path);
}

GHashTable *list_all_macros(struct arena *arena, const struct parse *parse)
{
    GHashTable *table = arena_table(arena, g_str_hash, g_str_equal);
    list_macros((struct listing){parse, arena, table});
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, table);
    for (void *macro; g_hash_table_iter_next(&iterator, NULL, &macro);) {
        read_definition(arena, parse, macro);
        ((struct macro *)macro)->cursor = clang_getNullCursor();
    }
    return table;
}

static struct macro *listed_macro(const struct parse *parse, const char *name, bool needs_cursor)
{
    const struct parse_memory *memory = parse->memory;
    struct macro *macro = g_hash_table_lookup(memory->macros, name);
    if (g_hash_table_size(memory->macros) == 0 ||
        (macro && (needs_cursor || !macro->text) && macro->reparses != parse->reparses)) {
        list_macros((struct listing){parse, memory->arena, memory->macros});
        macro = g_hash_table_lookup(memory->macros, name);
    }
    return macro || !parse->ahead.precompiled ? macro
                                              : g_hash_table_lookup(parse->ahead.precompiled->macros, name);
}

static const struct macro *find_macro(const struct parse *parse, const char *name)
{
    struct macro *macro = listed_macro(parse, name, false);
    if (macro && !macro->text)
        read_definition(parse->memory->arena, parse, macro);
    return macro;
}

bool parse_defines_macro(const struct parse *parse, const char *name)
{
    const struct macro *macro = find_macro(parse, name);
    return macro && (macro->path || !flags_settle_macro(parse->flags, name));
}

static bool is_in_stand_ins(const struct parse_macros *macros, CXCursor cursor)
{
    return macros->stand_ins && clang_File_isEqual(file_of(cursor), macros->stand_ins);
}

bool find_macro_definition(struct parse_macros *macros, const char *name, CXCursor *cursor)
{
    const struct macro *macro = listed_macro(macros->parse, name, true);
    *cursor = macro ? macro->cursor : clang_getNullCursor();
    return macro && !is_in_stand_ins(macros, *cursor);
}

const char *macro_definition_text(struct parse_macros *macros, const char *name)
{
    return find_macro(macros->parse, name)->text;
}

static bool has_function(struct parse_macros *macros, const char *name)
{
    const struct precompiled *precompiled = macros->parse->ahead.precompiled;
    if (precompiled && g_hash_table_contains(precompiled->functions, name))
        return true;
    if (!macros->functions)
        macros->functions = list_all_functions(macros->arena, macros->parse);
    const CXCursor *declaration = g_hash_table_lookup(macros->functions, name);
    return declaration && !is_in_stand_ins(macros, *declaration);
}

static struct known_name *look_up(struct parse_macros *macros, const char *name)
{
    struct known_name *known = g_hash_table_lookup(macros->names, name);
    if (known)
        return known;
    const struct macro *macro = find_macro(macros->parse, name);
    if (macro ? macros->stand_ins && g_strcmp0(macro->path, STAND_IN_HEADER) == 0
              : !has_function(macros, name))
        return NULL;
    known = add_entry(macros->names, macros->arena, name, sizeof *known);
    known->macro = macro;
    return known;
}

static struct macro_definition definition_of(struct parse_macros *macros, const struct macro *macro)
{
    struct source *source = ARENA_NEW(macros->arena, struct source);
    *source = (struct source){.text = (char *)macro->text, .length = (uint32_t)strlen(macro->text)};
    return macro_definition_in(text_from(source, 0));
}

static void read_macro(struct parse_macros *macros, struct known_name *macro)
{
    macro->is_read = true;
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(struct span));
    struct macro_definition definition = definition_of(macros, macro->macro);
    struct passage body = macro_passage(definition.body, words);
    macro->traits = traits_of_macro(&body);
    for (guint i = 0; i < body.count; i++) {
        g_autofree char *name = word_is_name(body.words[i]) ? span_text(body.words[i]) : NULL;
        if (!name || has_word(definition.parameters, name))
            continue;
        /* Under __COROLINT__, the reference header's macros are calls of markers. */
        if (g_str_equal(name, "corolint_async_begin") || g_str_equal(name, "corolint_async_await"))
            macro->traits |= g_str_has_suffix(name, "begin") ? TRAITS_OF_OPENER : TRAITS_OF_SUSPENDER;
        unsigned traits = parse_macro_traits(name, macros);
        /* A name that the parse lacks is a macro only if it is used as one. */
        if (!(traits & (TRAIT_IS_KNOWN | TRAIT_IS_PIECE)) && !passage_starts_statement(&body, i) &&
            passage_byte(&body, i + 1) != '(')
            continue;
        macro->traits |= traits & ~(unsigned)TRAIT_IS_COMMON_WORD;
        if (!macro->missing && (traits & TRAITS_OF_EVIDENCE))
            macro->missing = missing_macro_behind(macros, name);
    }
}

/* A library's stand-in pastes names together, so its text does not show what a macro does. */
static unsigned traits_of_bundled(const struct macro *macro, const char *name)
{
    unsigned traits = library_macro_traits(name);
    g_autofree char *folder = traits ? bundled_stand_ins_folder() : NULL;
    return folder && macro->path && g_str_has_prefix(macro->path, folder) ? traits : 0;
}

unsigned parse_macro_traits(const char *name, void *macros)
{
    const struct parse_macros *table = macros;
    struct known_name *known = look_up(macros, name);
    if (!known)
        return table->elsewhere(name, table->data);
    if (!known->is_read && known->macro) {
        read_macro(macros, known);
        known->traits = traits_completed(known->traits) | traits_of_bundled(known->macro, name);
    }
    return known->traits | TRAIT_IS_KNOWN;
}

const char *missing_macro_behind(struct parse_macros *macros, const char *name)
{
    if (!(parse_macro_traits(name, macros) & TRAIT_IS_KNOWN))
        return arena_string(macros->arena, name);
    return look_up(macros, name)->missing;
}

const char *outside_macro_value(struct parse_macros *macros, const char *name, const char *folder)
{
    const struct known_name *known = look_up(macros, name);
    if (!known || !known->macro)
        return NULL;
    g_autofree char *path = known->macro->path ? real_path(known->macro->path) : NULL;
    if (path && is_inside(path, folder))
        return NULL;
    return arena_own(macros->arena, span_text(definition_of(macros, known->macro).body), g_free);
}

static bool is_in_first_reading(const struct parse *parse, CXSourceLocation location, CXFile wanted)
{
    CXFile file = NULL;
    unsigned offset = 0;
    clang_getFileLocation(location, &file, NULL, NULL, &offset);
    return clang_File_isEqual(file, wanted) &&
           clang_equalLocations(location, clang_getLocationForOffset(parse->parsed, wanted, offset));
}

GArray *skipped_ranges_of(const struct parse *parse, CXFile file)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(struct span));
    /* libclang would load the place of each precompiled range, to see if it is the file's. C has few. */
    const struct precompiled *precompiled =
        file && parse_language(parse) == LANGUAGE_CXX ? parse->ahead.precompiled : NULL;
    CXSourceRangeList *skipped =
        precompiled ? clang_getAllSkippedRanges(parse->parsed) : clang_getSkippedRanges(parse->parsed, file);
    for (unsigned i = precompiled ? precompiled->skipped_ranges : 0; i < skipped->count; i++) {
        CXSourceLocation start = clang_getRangeStart(skipped->ranges[i]);
        if (precompiled && !is_in_first_reading(parse, start, file))
            continue;
        struct span span = {0};
        clang_getFileLocation(start, NULL, NULL, NULL, &span.begin);
        clang_getFileLocation(clang_getRangeEnd(skipped->ranges[i]), NULL, NULL, NULL, &span.end);
        g_array_append_val(spans, span);
    }
    clang_disposeSourceRangeList(skipped);
    return spans;
}
