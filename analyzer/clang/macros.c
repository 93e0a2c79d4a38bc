#include "clang/macros.h"

#include "flags/paths.h"
#include "lex/words.h"

#include <string.h>

struct known_name {
    CXCursor cursor; /* a macro's definition, or a function's declaration */
    bool is_read;
    unsigned traits;
    const char *missing;
};

struct parse_macros {
    struct arena *arena;
    CXTranslationUnit parsed;
    CXFile stand_ins;
    trait_lookup *elsewhere;
    void *data;
    GHashTable *names; /* filled on first use */
};

struct parse_macros *parse_macros_new(struct arena *arena, CXTranslationUnit parsed, CXFile stand_ins,
                                      trait_lookup *elsewhere, void *data)
{
    struct parse_macros *macros = ARENA_NEW(arena, struct parse_macros);
    *macros = (struct parse_macros){arena, parsed, stand_ins, elsewhere, data, NULL};
    return macros;
}

static enum CXChildVisitResult note_name(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    struct parse_macros *macros = data;
    bool is_macro = cursor.kind == CXCursor_MacroDefinition;
    if (is_macro || (cursor.kind == CXCursor_FunctionDecl && !clang_isInvalidDeclaration(cursor))) {
        CXString spelling = clang_getCursorSpelling(cursor);
        const char *name = clang_getCString(spelling);
        if (is_macro || !g_hash_table_contains(macros->names, name)) {
            struct known_name *known = arena_alloc(macros->arena, sizeof *known + strlen(name) + 1);
            known->cursor = cursor;
            g_hash_table_insert(macros->names, memcpy(known + 1, name, strlen(name) + 1), known);
        }
        clang_disposeString(spelling);
    }
    return cursor.kind == CXCursor_LinkageSpec ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static CXFile file_of(CXCursor cursor)
{
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return file;
}

static struct known_name *look_up(struct parse_macros *macros, const char *name)
{
    if (!macros->names) {
        macros->names = arena_table(macros->arena, g_str_hash, g_str_equal);
        clang_visitChildren(clang_getTranslationUnitCursor(macros->parsed), note_name, macros);
    }
    struct known_name *known = g_hash_table_lookup(macros->names, name);
    return known && macros->stand_ins && clang_File_isEqual(file_of(known->cursor), macros->stand_ins)
               ? NULL
               : known;
}

/* From clang's tokens, since a macro of the command line has no file. */
static struct macro_definition definition_at(struct parse_macros *macros, CXCursor cursor)
{
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(macros->parsed, clang_getCursorExtent(cursor), &tokens, &count);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        CXString spelling = clang_getTokenSpelling(macros->parsed, tokens[i]);
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment)
            g_string_append(text, clang_getCString(spelling));
        if (i > 0 || !clang_Cursor_isMacroFunctionLike(cursor))
            g_string_append_c(text, ' ');
        clang_disposeString(spelling);
    }
    clang_disposeTokens(macros->parsed, tokens, count);
    struct source *source = ARENA_NEW(macros->arena, struct source);
    *source = (struct source){.text = (char *)arena_string(macros->arena, text->str),
                              .length = (uint32_t)text->len};
    return macro_definition_in(text_from(source, 0));
}

static void read_macro(struct parse_macros *macros, struct known_name *macro)
{
    macro->is_read = true;
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(struct span));
    struct macro_definition definition = definition_at(macros, macro->cursor);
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
        if (!(traits & TRAIT_IS_KNOWN) && !passage_starts_statement(&body, i) &&
            passage_byte(&body, i + 1) != '(')
            continue;
        macro->traits |= traits & ~(unsigned)TRAIT_IS_COMMON_WORD;
        if (!macro->missing && (traits & TRAITS_OF_EVIDENCE))
            macro->missing = missing_macro_behind(macros, name);
    }
}

unsigned parse_macro_traits(const char *name, void *macros)
{
    const struct parse_macros *table = macros;
    struct known_name *known = look_up(macros, name);
    if (!known)
        return table->elsewhere(name, table->data);
    if (!known->is_read && known->cursor.kind == CXCursor_MacroDefinition)
        read_macro(macros, known);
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
    if (!known || known->cursor.kind != CXCursor_MacroDefinition)
        return NULL;
    CXFile file = file_of(known->cursor);
    CXString spelling = clang_getFileName(file);
    g_autofree char *path = file ? real_path(clang_getCString(spelling)) : NULL;
    clang_disposeString(spelling);
    if (path && is_inside(path, folder))
        return NULL;
    return arena_own(macros->arena, span_text(definition_at(macros, known->cursor).body), g_free);
}

GArray *skipped_ranges_of(CXTranslationUnit parsed, CXFile file)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(struct span));
    CXSourceRangeList *skipped = clang_getSkippedRanges(parsed, file);
    for (unsigned i = 0; i < skipped->count; i++) {
        struct span span = {0};
        clang_getFileLocation(clang_getRangeStart(skipped->ranges[i]), NULL, NULL, NULL, &span.begin);
        clang_getFileLocation(clang_getRangeEnd(skipped->ranges[i]), NULL, NULL, NULL, &span.end);
        g_array_append_val(spans, span);
    }
    clang_disposeSourceRangeList(skipped);
    return spans;
}
