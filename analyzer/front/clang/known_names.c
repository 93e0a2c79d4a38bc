#include "front/clang/known_names.h"

#include "front/clang/precompiled.h"
#include "front/clang/recovery.h"
#include "front/clang/top_level.h"
#include "lex/words.h"

struct census {
    struct reader *reader;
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

static void add_meaning(void *name, void *meaning, void *known)
{
    g_hash_table_insert(((struct known_names *)known)->names, name,
                        GUINT_TO_POINTER(known_as(known, name) | GPOINTER_TO_UINT(meaning)));
}

static void note_declaration(const struct census *census, CXCursor cursor)
{
    unsigned meaning = meaning_of(cursor);
    bool is_tag = is_record_kind(cursor.kind) || cursor.kind == CXCursor_EnumDecl;
    bool is_invalid = clang_isInvalidDeclaration(cursor);
    if (is_tag && census->reader->unit->language == LANGUAGE_C)
        meaning &= KNOWN_AS_COMPLETE_TAG;
    else if (cursor.kind != CXCursor_ParmDecl && is_at_file_scope(cursor))
        meaning |= KNOWN_AS_GLOBAL | (is_invalid ? 0 : KNOWN_AS_VALID_GLOBAL);
    if (is_invalid && cursor.kind == CXCursor_FieldDecl)
        g_array_append_val(census->known->invalid_fields, cursor);
    add_meaning((void *)keep_string(census->reader, clang_getCursorSpelling(cursor)),
                GUINT_TO_POINTER(meaning), census->known);
}

static enum CXChildVisitResult take_census(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const struct census *census = data;
    if (!clang_isDeclaration(cursor.kind))
        return clang_isPreprocessing(cursor.kind) ? CXChildVisit_Continue : CXChildVisit_Recurse;
    if (parent.kind == CXCursor_TranslationUnit && is_stand_in(census->reader, cursor))
        return CXChildVisit_Continue;
    note_declaration(census, cursor);
    bool is_scope = is_record_kind(cursor.kind) || cursor.kind == CXCursor_EnumDecl ||
                    cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec;
    return is_scope || !is_foreign(census->reader, clang_getCursorLocation(cursor)) ? CXChildVisit_Recurse
                                                                                    : CXChildVisit_Continue;
}

static void copy_meaning(void *name, void *meaning, void *copy)
{
    g_hash_table_insert(copy, g_strdup(name), meaning);
}

/* To look into a precompiled namespace is to load all of it, so that is done only once. */
static enum CXChildVisitResult take_top_census(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const struct census *census = data;
    struct reader *reader = census->reader;
    const struct precompiled *precompiled = reader->parse->precompiled;
    CXFile file = NULL;
    unsigned offset = 0;
    if (precompiled && (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec))
        clang_getFileLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, &offset);
    const char *path = file ? keep_string(reader, clang_getFileName(file)) : NULL;
    if (!path || !g_hash_table_contains(precompiled->files, path)) {
        if (take_census(cursor, parent, data) == CXChildVisit_Recurse)
            clang_visitChildren(cursor, take_census, data);
        return CXChildVisit_Continue;
    }
    g_autofree char *place = g_strdup_printf("%s:%u", path, offset);
    GHashTable *names = g_hash_table_lookup(precompiled->censuses, place);
    if (!names) {
        g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
        struct census part = {reader, &(struct known_names){found, census->known->invalid_fields}};
        note_declaration(&part, cursor);
        clang_visitChildren(cursor, take_census, &part);
        names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_foreach(found, copy_meaning, names);
        g_hash_table_insert(precompiled->censuses, g_steal_pointer(&place), names);
    }
    g_hash_table_foreach(names, add_meaning, census->known);
    return CXChildVisit_Continue;
}

struct known_names *known_names_of(struct reader *reader)
{
    struct known_names *known = ARENA_NEW(reader->arena, struct known_names);
    known->names = arena_table(reader->arena, g_str_hash, g_str_equal);
    known->invalid_fields =
        arena_own(reader->arena, g_array_new(FALSE, FALSE, sizeof(CXCursor)), (GDestroyNotify)g_array_unref);
    visit_declarations(reader->parsed, take_top_census, &(struct census){reader, known});
    return known;
}

unsigned known_as(const struct known_names *known, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(known->names, name));
}

struct known_macro {
    CXCursor cursor;
    struct macro_definition definition; /* read on first use */
    bool is_read;
};

static enum CXChildVisitResult note_macro(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    struct reader *reader = data;
    if (cursor.kind == CXCursor_MacroDefinition && !is_stand_in(reader, cursor)) {
        struct known_macro *macro = ARENA_NEW(reader->arena, struct known_macro);
        macro->cursor = cursor;
        g_hash_table_insert(reader->recovery->macros,
                            (void *)keep_string(reader, clang_getCursorSpelling(cursor)), macro);
    }
    return CXChildVisit_Continue;
}

/* A macro of the command line or of the compiler is in no file, so its text is put together from its tokens.
 */
static struct span definition_text(struct reader *reader, CXCursor cursor)
{
    struct span text = cursor_span(reader, cursor);
    if (text.source)
        return text;
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(reader->parsed, clang_getCursorExtent(cursor), &tokens, &count);
    g_autoptr(GString) words = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        g_string_append(words, keep_string(reader, clang_getTokenSpelling(reader->parsed, tokens[i])));
        if (i > 0 || !clang_Cursor_isMacroFunctionLike(cursor))
            g_string_append_c(words, ' ');
    }
    clang_disposeTokens(reader->parsed, tokens, count);
    return text_from(unit_adopt_source(reader->unit, source_new("/", words->str, (uint32_t)words->len)), 0);
}

const struct macro_definition *macro_named(struct reader *reader, const char *name)
{
    struct recovery *recovery = reader->recovery;
    if (!recovery->macros) {
        recovery->macros = arena_table(reader->arena, g_str_hash, g_str_equal);
        clang_visitChildren(clang_getTranslationUnitCursor(reader->parsed), note_macro, reader);
    }
    struct known_macro *macro = g_hash_table_lookup(recovery->macros, name);
    if (macro && !macro->is_read) {
        macro->definition = macro_definition_in(definition_text(reader, macro->cursor));
        macro->is_read = true;
    }
    return macro ? &macro->definition : NULL;
}

static gboolean holds_place(void *name G_GNUC_UNUSED, void *macro, void *place)
{
    return ((struct known_macro *)macro)->is_read &&
           span_contains(((struct known_macro *)macro)->definition.body, *(struct span *)place);
}

const struct macro_definition *macro_around(struct reader *reader, struct span place)
{
    GHashTable *macros = reader->recovery->macros;
    const struct known_macro *macro =
        macros && place.source ? g_hash_table_find(macros, holds_place, &place) : NULL;
    return macro ? &macro->definition : NULL;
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
