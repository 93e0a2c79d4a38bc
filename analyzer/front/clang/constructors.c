/* What a constructor does ahead of its body: it makes the bases and the members. */
#include "front/clang/reader.h"

struct construction {
    struct body *body;
    GArray *written; /* the constructor's children */
    GPtrArray *statements;
};

static void make_parts(struct construction *construction, CXCursor record, bool is_own);

static CXCursor record_of(CXType written)
{
    CXType type = clang_getCanonicalType(written);
    while (type.kind == CXType_ConstantArray)
        type = clang_getArrayElementType(type);
    return type.kind == CXType_Record && !clang_isPODType(type) ? clang_getTypeDeclaration(type)
                                                                : clang_getNullCursor();
}

/* What the constructor's list gives the member or the base; or the null cursor. */
static CXCursor listed_value(const struct construction *construction, CXCursor part)
{
    const GArray *written = construction->written;
    CXType type = clang_getCanonicalType(clang_getCursorType(part));
    for (guint i = 1; i < written->len; i++) {
        CXCursor name = CURSOR_AT(written, i - 1);
        CXCursor value = CURSOR_AT(written, i);
        bool is_named =
            part.kind == CXCursor_FieldDecl
                ? name.kind == CXCursor_MemberRef && clang_equalCursors(clang_getCursorReferenced(name), part)
                : name.kind != CXCursor_MemberRef &&
                      clang_equalTypes(clang_getCanonicalType(clang_getCursorType(value)), type);
        if (is_named && clang_isExpression(value.kind))
            return value;
    }
    return clang_getNullCursor();
}

CXCursor default_value_of(struct reader *reader, CXCursor field)
{
    CXCursor value = field.kind == CXCursor_FieldDecl ? last_expression_child(field) : clang_getNullCursor();
    if (clang_Cursor_isNull(value) || clang_Cursor_isBitField(field))
        return clang_getNullCursor();
    bool is_length = clang_getCursorType(field).kind == CXType_ConstantArray &&
                     read_type(reader, clang_getCursorType(value))->kind == TYPE_SCALAR;
    return is_length ? clang_getNullCursor() : value;
}

static void give_value(struct construction *construction, CXCursor part, CXCursor value, bool is_own)
{
    struct body *body = construction->body;
    struct reader *reader = body->reader;
    struct node *node = read_expression(body, value);
    /* The part ends with the whole, whose destructors include its own. */
    node->destructors = NULL;
    if (is_own && part.kind == CXCursor_FieldDecl && !is_reference(clang_getCursorType(part))) {
        struct node *member = wrap_node(reader, NODE_MEMBER, dereference(reader, read_this(body, value)),
                                        read_type(reader, clang_getCursorType(part)));
        member->name = keep_string(reader, clang_getCursorSpelling(part));
        struct node *sides[] = {member, node};
        node = node_at(reader, NODE_ASSIGN, value);
        node->type = member->type;
        node_set_children(reader->arena, node, sides, 2);
    }
    g_ptr_array_add(construction->statements, node);
}

static void make_by_default(struct construction *construction, CXCursor part)
{
    struct reader *reader = construction->body->reader;
    CXCursor record = record_of(clang_getCursorType(part));
    if (clang_Cursor_isNull(record) || is_foreign(reader, clang_getCursorLocation(record)))
        return;
    g_autoptr(GArray) members = child_cursors(record);
    for (guint i = 0; i < members->len; i++) {
        CXCursor member = CURSOR_AT(members, i);
        if (!clang_CXXConstructor_isDefaultConstructor(member) || clang_CXXMethod_isDefaulted(member))
            continue;
        struct node *call = node_at(reader, NODE_CALL, part);
        call->special_member = read_function(reader, member);
        call->name = call->owner = call->special_member->owner;
        node_set_children(reader->arena, call, (struct node *[]){NULL}, 1);
        g_ptr_array_add(construction->statements, call);
        return;
    }
    make_parts(construction, record, false);
}

/* Without `is_own`, the record is a part that has no constructor in the text. */
static void make_parts(struct construction *construction, CXCursor record, bool is_own)
{
    g_autoptr(GArray) parts = child_cursors(record);
    for (guint i = 0; record.kind != CXCursor_UnionDecl && i < parts->len; i++) {
        CXCursor part = CURSOR_AT(parts, i);
        if (part.kind != CXCursor_FieldDecl && part.kind != CXCursor_CXXBaseSpecifier)
            continue;
        CXCursor value = is_own ? listed_value(construction, part) : clang_getNullCursor();
        value = clang_Cursor_isNull(value) ? default_value_of(construction->body->reader, part) : value;
        if (clang_Cursor_isNull(value))
            make_by_default(construction, part);
        else
            give_value(construction, part, value, is_own);
    }
}

void add_construction(struct body *body, CXCursor constructor, struct node *block)
{
    g_autoptr(GArray) written = child_cursors(constructor);
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    struct construction construction = {body, written, statements};
    CXCursor record = clang_getCursorSemanticParent(constructor);
    CXCursor delegation = listed_value(&construction, record);
    if (!clang_Cursor_isNull(delegation))
        give_value(&construction, record, delegation, true);
    else if (!clang_CXXMethod_isDefaulted(constructor) ||
             clang_CXXConstructor_isDefaultConstructor(constructor))
        make_parts(&construction, record, true);
    for (uint32_t i = 0; i < block->count; i++)
        g_ptr_array_add(statements, block->children[i]);
    node_set_children(body->reader->arena, block, (struct node **)statements->pdata, statements->len);
}
