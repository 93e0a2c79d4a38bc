/* The functions that a global's initialiser names, which are where calls through it lead. */
#include "front/clang/initialisers.h"

#include "base/each.h"
#include "front/clang/reader.h"
#include "front/clang/top_level.h"

struct search {
    struct reader *reader;
    const char *record, *member; /* NULL for all */
    GPtrArray *functions;
};

static enum CXChildVisitResult add_function_named(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                                  CXClientData data)
{
    const struct search *search = data;
    CXCursor named =
        cursor.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
    if (is_function_kind(named.kind))
        g_ptr_array_add(search->functions, read_function(search->reader, named));
    return CXChildVisit_Recurse;
}

GPtrArray *functions_named_in(struct reader *reader, CXCursor value)
{
    if (clang_Cursor_isNull(value))
        return NULL;
    struct search search = {.reader = reader, .functions = arena_list(reader->arena)};
    clang_visitChildren(value, add_function_named, &search);
    return search.functions;
}

static void search_initialiser(struct search *search, CXCursor cursor)
{
    const struct type *type = read_type(search->reader, clang_getCursorType(cursor));
    const struct record *record =
        cursor.kind == CXCursor_InitListExpr ? unit_record(search->reader->unit, type->name) : NULL;
    g_autoptr(GArray) children = child_cursors(cursor);
    guint position = 0;
    for (guint i = 0; i < children->len; i++, position++) {
        CXCursor child = CURSOR_AT(children, i);
        g_autoptr(GArray) parts = child_cursors(child);
        if (record && parts->len > 0 && CURSOR_AT(parts, 0).kind == CXCursor_MemberRef) {
            const char *designator =
                keep_string(search->reader, clang_getCursorSpelling(CURSOR_AT(parts, 0)));
            g_ptr_array_find(record->fields, record_field(record, designator), &position);
        }
        const struct field *field =
            record && position < record->fields->len ? record->fields->pdata[position] : NULL;
        if (!field || g_strcmp0(field->name, search->member) != 0 ||
            (search->record && !g_str_equal(record->name, search->record)))
            search_initialiser(search, child);
        else if (add_function_named(child, cursor, search) == CXChildVisit_Recurse)
            clang_visitChildren(child, add_function_named, search);
    }
}

bool add_initial_functions(const struct variable *variable, const char *record, const char *member,
                           GPtrArray *functions)
{
    const struct definition *declaration = variable->origin;
    struct search search = {declaration->reader, record, member, functions};
    CXCursor definition = clang_getCursorDefinition(declaration->cursor);
    if (member)
        search_initialiser(&search, definition);
    else
        clang_visitChildren(definition, add_function_named, &search);
    return variable->file || !clang_Cursor_isNull(definition);
}

static enum CXChildVisitResult note_named_variable(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                                   CXClientData reader)
{
    CXCursor named = cursor.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(cursor) : cursor;
    if (cursor.kind == CXCursor_DeclRefExpr && named.kind == CXCursor_VarDecl)
        read_variable(reader, named)->is_in_initialiser = true;
    return cursor.kind == CXCursor_UnaryExpr ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

/* To libclang, C's `int count;` is no definition. */
static enum CXChildVisitResult list_global(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    struct reader *reader = data;
    bool is_scope = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec;
    bool is_definition =
        cursor.kind == CXCursor_VarDecl &&
        (clang_isCursorDefinition(cursor) || clang_Cursor_getStorageClass(cursor) != CX_SC_Extern);
    if ((!is_scope && !is_definition) || is_foreign(reader, clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    if (is_scope)
        return CXChildVisit_Recurse;
    struct node *definition = node_new(reader->arena, NODE_DECLARE, (struct span){0});
    definition->variable = read_variable(reader, cursor);
    const struct type *element = definition->variable->type;
    while (element->kind == TYPE_ARRAY)
        element = element->target;
    if (element->kind != TYPE_SCALAR)
        clang_visitChildren(cursor, note_named_variable, reader);
    g_ptr_array_add(reader->unit->globals, definition);
    return CXChildVisit_Continue;
}

void read_globals(struct unit *unit)
{
    struct reader *reader = unit->origin;
    visit_declarations(reader->parsed, list_global, reader);
}

struct variable *c_read_global(struct unit *unit, const char *name)
{
    const GPtrArray *globals = unit_globals(unit);
    FOR_EACH(const struct node *, definition, globals) {
        if (g_str_equal(definition->variable->name, name))
            return definition->variable;
    }
    return NULL;
}
