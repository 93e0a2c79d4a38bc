#include "front/clang/known_names.h"

#include "front/clang/precompiled.h"
#include "front/clang/recovery.h"
#include "front/clang/top_level.h"
#include "lex/words.h"

#include <string.h>

struct census {
    struct reader *reader; /* NULL if all is the library's */
    struct arena *arena;
    enum language language;
    struct known_names *known;
};

static unsigned meaning_of(CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_ClassDecl:
    case CXCursor_EnumDecl:
        return KNOWN_AS_TYPE | (clang_isCursorDefinition(cursor) ? KNOWN_AS_COMPLETE_TAG : 0);
    case CXCursor_TypedefDecl:
    case CXCursor_TypeAliasDecl:
    case CXCursor_TemplateTypeParameter:
        return KNOWN_AS_TYPE;
    case CXCursor_ClassTemplate:
    case CXCursor_TypeAliasTemplateDecl:
    case CXCursor_TemplateTemplateParameter:
        return KNOWN_AS_TYPE | KNOWN_AS_TEMPLATE | KNOWN_AS_COMPLETE_TAG;
    case CXCursor_FunctionTemplate:
    case CXCursor_UnexposedDecl: /* such as a variable template */
    case CXCursor_ConceptDecl:
        return KNOWN_AS_NAME | KNOWN_AS_TEMPLATE;
    case CXCursor_Namespace:
    case CXCursor_NamespaceAlias:
        return KNOWN_AS_NAMESPACE;
    case CXCursor_Constructor:
    case CXCursor_UsingDeclaration:
        return 0;
    default:
        return KNOWN_AS_NAME;
    }
}

static bool is_at_file_scope(CXCursor cursor)
{
    CXCursor parent = clang_getCursorSemanticParent(cursor);
    if (cursor.kind == CXCursor_EnumConstantDecl && !clang_EnumDecl_isScoped(parent))
        parent = clang_getCursorSemanticParent(parent);
    return parent.kind == CXCursor_TranslationUnit || parent.kind == CXCursor_LinkageSpec;
}

static void note_declaration(const struct census *census, CXCursor cursor)
{
    unsigned meaning = meaning_of(cursor);
    bool is_tag = is_record_kind(cursor.kind) || cursor.kind == CXCursor_EnumDecl;
    bool is_invalid = clang_isInvalidDeclaration(cursor);
    if (is_tag && census->language == LANGUAGE_C)
        meaning &= KNOWN_AS_COMPLETE_TAG;
    else if (cursor.kind != CXCursor_ParmDecl && is_at_file_scope(cursor))
        meaning |= KNOWN_AS_GLOBAL | (is_invalid ? 0 : KNOWN_AS_VALID_GLOBAL);
    if (is_invalid && cursor.kind == CXCursor_FieldDecl)
        g_array_append_val(census->known->invalid_fields, cursor);
    CXString spelling = clang_getCursorSpelling(cursor);
    const char *name = arena_string(census->arena, clang_getCString(spelling));
    clang_disposeString(spelling);
    g_hash_table_insert(census->known->names, (void *)name,
                        GUINT_TO_POINTER(known_as(census->known, name) | meaning));
}

static enum CXChildVisitResult take_census(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const struct census *census = data;
    const struct reader *reader = census->reader;
    if (!clang_isDeclaration(cursor.kind))
        return clang_isPreprocessing(cursor.kind) ? CXChildVisit_Continue : CXChildVisit_Recurse;
    if (reader && parent.kind == CXCursor_TranslationUnit && is_stand_in(reader, cursor))
        return CXChildVisit_Continue;
    note_declaration(census, cursor);
    bool is_scope = is_record_kind(cursor.kind) || cursor.kind == CXCursor_EnumDecl ||
                    cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec;
    return is_scope || (reader && !is_foreign(reader, clang_getCursorLocation(cursor)))
               ? CXChildVisit_Recurse
               : CXChildVisit_Continue;
}

static struct known_names *list_names(struct arena *arena, const struct parse *parse, struct reader *reader)
{
    struct known_names *known = ARENA_NEW(arena, struct known_names);
    *known = (struct known_names){
        arena_table(arena, g_str_hash, g_str_equal),
        parse->ahead.precompiled ? parse->ahead.precompiled->names : NULL,
        arena_own(arena, g_array_new(FALSE, FALSE, sizeof(CXCursor)), (GDestroyNotify)g_array_unref)};
    visit_declarations(parse->parsed, take_census,
                       &(struct census){reader, arena, parse_language(parse), known});
    return known;
}

struct known_names *known_names_of(struct reader *reader)
{
    return list_names(reader->arena, reader->parse, reader);
}

GHashTable *list_library_names(struct arena *arena, const struct parse *parse)
{
    return list_names(arena, parse, NULL)->names;
}

unsigned known_as(const struct known_names *known, const char *name)
{
    void *meaning = g_hash_table_lookup(known->names, name);
    return GPOINTER_TO_UINT(meaning || !known->precompiled ? meaning
                                                           : g_hash_table_lookup(known->precompiled, name));
}

/* A macro of the command line or of the compiler is in no file, and a precompiled one's file is not loaded.
 */
static struct span definition_text(struct reader *reader, const char *name, CXCursor cursor)
{
    struct span text = clang_Cursor_isNull(cursor) ? (struct span){0} : cursor_span(reader, cursor);
    if (text.source)
        return text;
    const char *words = macro_definition_text(reader->macros, name);
    return text_from(unit_adopt_source(reader->unit, source_new("/", words, (uint32_t)strlen(words))), 0);
}

const struct macro_definition *macro_named(struct reader *reader, const char *name)
{
    struct recovery *recovery = reader->recovery;
    if (!recovery->macros)
        recovery->macros = arena_table(reader->arena, g_str_hash, g_str_equal);
    struct macro_definition *macro = g_hash_table_lookup(recovery->macros, name);
    CXCursor cursor;
    if (macro || !find_macro_definition(reader->macros, name, &cursor))
        return macro;
    macro = ARENA_NEW(reader->arena, struct macro_definition);
    *macro = macro_definition_in(definition_text(reader, name, cursor));
    g_hash_table_insert(recovery->macros, (void *)arena_string(reader->arena, name), macro);
    return macro;
}

static gboolean holds_place(void *name G_GNUC_UNUSED, void *macro, void *place)
{
    return span_contains(((const struct macro_definition *)macro)->body, *(const struct span *)place);
}

const struct macro_definition *macro_around(struct reader *reader, struct span place)
{
    GHashTable *macros = reader->recovery->macros;
    return macros && place.source ? g_hash_table_find(macros, holds_place, &place) : NULL;
}

static const GArray *skipped_ranges(struct reader *reader, const struct source *source)
{
    GArray *spans = g_hash_table_lookup(reader->recovery->skipped, source);
    if (!spans) {
        CXFile file = g_str_equal(source->path, "/") ? NULL : clang_getFile(reader->parsed, source->path);
        spans =
            arena_own(reader->arena, skipped_ranges_of(reader->parse, file), (GDestroyNotify)g_array_unref);
        g_hash_table_insert(reader->recovery->skipped, (void *)source, spans);
    }
    return spans;
}

/* A range that was turned off begins with a directive. */
static void pass_directive(struct reader *reader, struct span *text, struct span hash)
{
    take_directive(text, hash);
    const GArray *skipped = skipped_ranges(reader, text->source);
    for (guint i = 0; i < skipped->len; i++) {
        struct span range = g_array_index(skipped, struct span, i);
        if (range.begin > hash.begin || range.end <= text->begin)
            continue;
        text->begin = MIN(range.end, text->end);
        take_directive(text, (struct span){text->source, text->begin, text->begin});
    }
}

bool next_live_token(struct reader *reader, struct span *text, struct raw_token *token)
{
    uint32_t line_breaks = text->begin == 0;
    while (next_raw_token(text, token)) {
        line_breaks += token->line_breaks;
        if (line_breaks > 0 && word_is(token->span, "#")) {
            pass_directive(reader, text, token->span);
        } else if (token->kind != RAW_COMMENT) {
            token->line_breaks = line_breaks;
            return true;
        }
    }
    return false;
}

static bool has_word_once(struct reader *reader, struct span text, bool (*test)(const char *word),
                          GHashTable *seen, GPtrArray *pending)
{
    for (struct raw_token token; next_live_token(reader, &text, &token);) {
        if (token.kind != RAW_NAME)
            continue;
        g_autofree char *word = span_text(token.span);
        const struct macro_definition *macro = macro_named(reader, word);
        if (!macro && test(word))
            return true;
        if (macro && g_hash_table_add(seen, (void *)macro))
            g_ptr_array_add(pending, (void *)macro);
    }
    return false;
}

bool expansion_has(struct reader *reader, struct span text, bool (*test)(const char *word))
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    bool has_it = has_word_once(reader, text, test, seen, pending);
    for (guint i = 0; !has_it && i < pending->len; i++)
        has_it = has_word_once(reader, ((const struct macro_definition *)pending->pdata[i])->body, test, seen,
                               pending);
    return has_it;
}
