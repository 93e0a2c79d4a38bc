/* A stand-in has a size and a value only because the compiler insists. Neither may reach the tree. */
#include "front/clang/recovery.h"

#include <string.h>

enum { DEEPEST_DEFINITION = 32 };

bool is_stand_in(const struct reader *reader, CXCursor declaration)
{
    if (!reader->recovery || !reader->recovery->header)
        return false;
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(declaration), &file, NULL, NULL, NULL);
    return file && clang_File_isEqual(file, reader->recovery->header);
}

const char *unqualified(const char *name)
{
    const char *sign = strrchr(name, STAND_IN_SCOPE_SIGN);
    return sign && sign > name ? sign + 1 : name;
}

static bool is_made_up_type(const struct reader *reader, CXType canonical)
{
    if (!reader->recovery || !reader->recovery->header)
        return false;
    return canonical.kind == CXType_Char32 ||
           ((canonical.kind == CXType_Enum || canonical.kind == CXType_Record) &&
            is_stand_in(reader, clang_getTypeDeclaration(canonical)));
}

bool describe_stand_in(struct reader *reader, CXType canonical, struct type *type)
{
    if (!is_made_up_type(reader, canonical))
        return false;
    type->is_stand_in = true;
    type->is_union = clang_getTypeDeclaration(canonical).kind == CXCursor_UnionDecl;
    if (canonical.kind == CXType_Record)
        type->name =
            unqualified(keep_string(reader, clang_getCursorSpelling(clang_getTypeDeclaration(canonical))));
    return true;
}

struct inquiry {
    struct reader *reader;
    GHashTable *seen; /* hashes of declarations */
    unsigned depth;
    bool is_made_up;
};

static void inquire(struct inquiry *inquiry, CXCursor cursor);

static enum CXChildVisitResult inquire_of_child(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                                CXClientData data)
{
    struct inquiry *inquiry = data;
    inquire(inquiry, cursor);
    return inquiry->is_made_up ? CXChildVisit_Break : CXChildVisit_Continue;
}

/* An enumerator counts on from the one before it, and one whose value failed is given the next number. */
static void inquire_of_declaration(struct inquiry *inquiry, CXCursor declaration)
{
    if (declaration.kind == CXCursor_EnumConstantDecl)
        declaration = clang_getCursorSemanticParent(declaration);
    if (!clang_isDeclaration(declaration.kind) ||
        !g_hash_table_add(inquiry->seen, GUINT_TO_POINTER(clang_hashCursor(declaration))))
        return;
    inquiry->is_made_up |= inquiry->depth >= DEEPEST_DEFINITION ||
                           is_stand_in(inquiry->reader, declaration) ||
                           clang_isInvalidDeclaration(declaration) ||
                           (!is_foreign(inquiry->reader, clang_getCursorLocation(declaration)) &&
                            has_error_within(inquiry->reader, declaration));
    inquiry->depth++;
    if (!inquiry->is_made_up && !is_foreign(inquiry->reader, clang_getCursorLocation(declaration)))
        clang_visitChildren(declaration, inquire_of_child, inquiry);
    inquiry->depth--;
}

static void inquire(struct inquiry *inquiry, CXCursor cursor)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    inquiry->is_made_up |= is_made_up_type(inquiry->reader, type) ||
                           (cursor.kind == CXCursor_UnexposedExpr && type.kind == CXType_Dependent);
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_TypeRef ||
        cursor.kind == CXCursor_MemberRefExpr) {
        CXCursor declaration = clang_getCursorReferenced(cursor);
        /* The standard types among the stand-ins are true ones. */
        if (declaration.kind != CXCursor_TypedefDecl || !is_stand_in(inquiry->reader, declaration))
            inquire_of_declaration(inquiry, declaration);
    }
    if (!inquiry->is_made_up)
        clang_visitChildren(cursor, inquire_of_child, inquiry);
}

bool has_made_up_value(struct reader *reader, CXCursor cursor)
{
    if (!reader->recovery || cursor.kind == CXCursor_IntegerLiteral)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct inquiry inquiry = {reader, seen, 0, false};
    inquire(&inquiry, cursor);
    return inquiry.is_made_up;
}
