/* Types and records. */
#include "front/clang/recovery.h"

#include "lex/words.h"

#include <limits.h>

bool is_reference(CXType type)
{
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

const struct type *pointer_to(struct reader *reader, const struct type *target)
{
    struct type *type = ARENA_NEW(reader->arena, struct type);
    type->kind = TYPE_POINTER;
    type->target = target;
    return type;
}

static void describe_record(struct reader *reader, CXType canonical, struct type *type)
{
    CXCursor declaration = clang_getTypeDeclaration(canonical);
    type->kind = TYPE_RECORD;
    type->name = keep_string(reader, clang_getCursorSpelling(declaration));
    type->is_union = declaration.kind == CXCursor_UnionDecl;
    type->is_class = reader->unit->language == LANGUAGE_CXX && !clang_isPODType(canonical);
    g_hash_table_insert(reader->record_cursors, (void *)type->name, keep_cursor(reader, declaration));
}

uint32_t count_values(CXType canonical)
{
    if (canonical.kind != CXType_Enum)
        return canonical.kind == CXType_Bool ? 2 : 0;
    g_autoptr(GArray) members = child_cursors(clang_getTypeDeclaration(canonical));
    uint32_t count = 0;
    for (guint i = 0; i < members->len; i++)
        count += CURSOR_AT(members, i).kind == CXCursor_EnumConstantDecl;
    return count;
}

static void set_width(struct type *type, uint32_t bits)
{
    int64_t count = bits > 32 ? 0 : INT64_C(1) << bits;
    type->lowest = type->is_unsigned ? 0 : -count / 2;
    type->highest = type->is_unsigned && count == 0 ? INT64_MAX : type->lowest + MAX(count - 1, 0);
}

/* The sign of a plain char, and that of an enumeration, are up to the compiler. */
static bool has_stated_sign(CXType canonical)
{
    return canonical.kind > CXType_Char_U && canonical.kind <= CXType_Int128 &&
           canonical.kind != CXType_Char_S && canonical.kind != CXType_WChar;
}

const struct type *type_of_field(struct reader *reader, CXCursor field, const struct type *declared)
{
    enum { WIDEST_COUNTED = 5 };
    int width = clang_getFieldDeclBitWidth(field);
    if (width <= 0 || !declared->is_unsigned || declared->highest == 0 || has_made_up_value(reader, field))
        return declared;
    struct type *type = ARENA_NEW(reader->arena, struct type);
    *type = *declared;
    set_width(type, (uint32_t)width);
    type->value_count = width <= WIDEST_COUNTED ? 1U << width : 0;
    return type;
}

static void describe(struct reader *reader, CXType canonical, struct type *type)
{
    switch (canonical.kind) {
    case CXType_Void:
        type->kind = TYPE_VOID;
        break;
    case CXType_Pointer:
    case CXType_LValueReference:
    case CXType_RValueReference:
        type->kind = TYPE_POINTER;
        type->target = read_type(reader, clang_getPointeeType(canonical));
        break;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
    case CXType_DependentSizedArray:
        type->kind = TYPE_ARRAY;
        type->is_open = clang_getArraySize(canonical) <= 1;
        type->target = read_type(reader, clang_getArrayElementType(canonical));
        break;
    case CXType_Record:
        describe_record(reader, canonical, type);
        break;
    default:
        if (canonical.kind == CXType_Enum ||
            (canonical.kind >= CXType_Bool && canonical.kind <= CXType_LongDouble)) {
            type->kind = TYPE_SCALAR;
            type->is_unsigned = canonical.kind >= CXType_Char_U && canonical.kind <= CXType_UInt128;
            type->is_float = canonical.kind >= CXType_Float && canonical.kind <= CXType_LongDouble;
            type->size = (uint32_t)MAX(clang_Type_getSizeOf(canonical), 0);
            type->value_count = count_values(canonical);
            type->highest = canonical.kind == CXType_Bool;
            if (has_stated_sign(canonical))
                set_width(type, type->size * CHAR_BIT);
        }
    }
}

const struct type *read_type(struct reader *reader, CXType written)
{
    CXType canonical = clang_getCanonicalType(written);
    if (canonical.kind == CXType_Invalid)
        return &unknown_type;
    struct type *type = g_hash_table_lookup(reader->types, canonical.data[0]);
    if (type)
        return type;
    type = ARENA_NEW(reader->arena, struct type);
    g_hash_table_insert(reader->types, canonical.data[0], type);
    type->is_const = clang_isConstQualifiedType(canonical);
    type->is_volatile = clang_isVolatileQualifiedType(canonical);
    if (!describe_stand_in(reader, canonical, type))
        describe(reader, canonical, type);
    return type;
}

static void add_destructors(CXType written, GArray *destructors);

static enum CXVisitorResult add_destructors_of_field(CXCursor field, CXClientData destructors)
{
    add_destructors(clang_getCursorType(field), destructors);
    return CXVisit_Continue;
}

static void add_destructors(CXType written, GArray *destructors)
{
    CXType type = clang_getCanonicalType(written);
    while (type.kind == CXType_ConstantArray)
        type = clang_getArrayElementType(type);
    if (type.kind != CXType_Record || clang_isPODType(type))
        return;
    /* An instance of a template lists no members but its fields. */
    CXCursor declaration = clang_getTypeDeclaration(type);
    CXCursor pattern = clang_getCursorDefinition(clang_getSpecializedCursorTemplate(declaration));
    g_autoptr(GArray) members = child_cursors(clang_Cursor_isNull(pattern) ? declaration : pattern);
    for (guint i = 0; i < members->len; i++) {
        CXCursor member = CURSOR_AT(members, i);
        if (member.kind == CXCursor_Destructor && !clang_CXXMethod_isDefaulted(member))
            g_array_append_val(destructors, member);
        else if (member.kind == CXCursor_CXXBaseSpecifier && clang_Cursor_isNull(pattern))
            add_destructors(clang_getCursorType(member), destructors);
    }
    /* A union ends none of its members by itself. */
    if (declaration.kind != CXCursor_UnionDecl)
        clang_Type_visitFields(type, add_destructors_of_field, destructors);
}

bool has_destructor(CXType written)
{
    g_autoptr(GArray) destructors = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    add_destructors(written, destructors);
    return destructors->len > 0;
}

GPtrArray *read_destructors(struct reader *reader, CXType written)
{
    g_autoptr(GArray) cursors = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    add_destructors(written, cursors);
    GPtrArray *destructors = NULL;
    for (guint i = 0; i < cursors->len; i++) {
        if (is_foreign(reader, clang_getCursorLocation(CURSOR_AT(cursors, i))))
            continue;
        destructors = destructors ? destructors : arena_list(reader->arena);
        g_ptr_array_add(destructors, read_function(reader, CURSOR_AT(cursors, i)));
    }
    return destructors;
}

const char *exception_names(struct reader *reader, CXType written, bool has_bases)
{
    if (written.kind == CXType_Invalid)
        return NULL;
    CXType canonical = clang_getUnqualifiedType(clang_getCanonicalType(clang_getNonReferenceType(written)));
    const struct type *type = read_type(reader, canonical);
    if (type->kind == TYPE_SCALAR)
        return arena_printf(reader->arena, " %s ", keep_string(reader, clang_getTypeSpelling(canonical)));
    CXCursor declaration = clang_getCursorDefinition(clang_getTypeDeclaration(canonical));
    /* An instance of a template lists no bases, and where code failed a class may have lost one. */
    if (type->kind != TYPE_RECORD || clang_Type_getNumTemplateArguments(canonical) > 0 || reader->recovery)
        return NULL;
    const char *names = arena_printf(reader->arena, " %s ", type->name);
    g_autoptr(GArray) members = child_cursors(declaration);
    for (guint i = 0; has_bases && names && i < members->len; i++) {
        CXCursor member = CURSOR_AT(members, i);
        const char *more = member.kind == CXCursor_CXXBaseSpecifier
                               ? exception_names(reader, clang_getCursorType(member), true)
                               : "";
        names = more ? arena_printf(reader->arena, "%s%s", names, more) : NULL;
    }
    return names;
}

static struct span braces_within(struct span extent)
{
    struct span word;
    for (struct span rest = extent; next_word(&rest, &word);) {
        if (word_is(word, "{"))
            return (struct span){extent.source, word.begin, extent.end};
    }
    return (struct span){0};
}

struct record *read_record(struct unit *unit, const char *name)
{
    struct reader *reader = unit->origin;
    const CXCursor *declaration = g_hash_table_lookup(reader->record_cursors, name);
    CXCursor cursor = declaration ? clang_getCursorDefinition(*declaration) : clang_getNullCursor();
    if (clang_Cursor_isNull(cursor))
        return NULL;

    struct record *record = ARENA_NEW(reader->arena, struct record);
    CXSourceLocation location = clang_getCursorLocation(cursor);
    record->name = arena_string(reader->arena, name);
    record->span = word_span(reader, location);
    record->braces = braces_within(cursor_span(reader, cursor));
    record->fields = arena_list(reader->arena);
    record->method_names = arena_list(reader->arena);
    record->is_editable = record->braces.source && !clang_Location_isInSystemHeader(location) &&
                          record->braces.source->text[record->braces.end - 1] == '}';
    g_autoptr(GArray) members = child_cursors(cursor);
    for (guint i = 0; i < members->len; i++) {
        CXCursor member = CURSOR_AT(members, i);
        const char *member_name = keep_string(reader, clang_getCursorSpelling(member));
        if (is_function_kind(member.kind))
            g_ptr_array_add(record->method_names, (void *)member_name);
        if (member.kind != CXCursor_FieldDecl)
            continue;
        struct field *field = ARENA_NEW(reader->arena, struct field);
        field->name = member_name;
        field->type = read_type(reader, clang_getCursorType(member));
        field->span = word_span(reader, clang_getCursorLocation(member));
        field->initial_functions = functions_named_in(reader, default_value_of(reader, member));
        g_ptr_array_add(record->fields, field);
    }
    g_hash_table_insert(unit->records, (void *)record->name, record);
    return record;
}
