/* libclang's cursors and strings as ordinary values. */
#include "front/clang/reader.h"

guint cursor_hash(const void *cursor)
{
    return clang_hashCursor(*(const CXCursor *)cursor);
}

gboolean cursor_equal(const void *a, const void *b)
{
    return clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b) != 0;
}

CXCursor *keep_cursor(struct reader *reader, CXCursor cursor)
{
    CXCursor *copy = ARENA_NEW(reader->arena, CXCursor);
    *copy = cursor;
    return copy;
}

const char *keep_string(struct reader *reader, CXString string)
{
    const char *text = clang_getCString(string);
    const char *kept = arena_string(reader->arena, text ? text : "");
    clang_disposeString(string);
    return kept;
}

static enum CXChildVisitResult append_cursor(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                             CXClientData array)
{
    g_array_append_val((GArray *)array, cursor);
    return CXChildVisit_Continue;
}

GArray *child_cursors(CXCursor parent)
{
    GArray *children = g_array_sized_new(FALSE, FALSE, sizeof(CXCursor), 4);
    clang_visitChildren(parent, append_cursor, children);
    return children;
}

static enum CXChildVisitResult note_expression(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                               CXClientData last)
{
    if (clang_isExpression(cursor.kind))
        *(CXCursor *)last = cursor;
    return CXChildVisit_Continue;
}

CXCursor last_expression_child(CXCursor parent)
{
    CXCursor last = clang_getNullCursor();
    clang_visitChildren(parent, note_expression, &last);
    return last;
}

bool same_expression_cursor(CXCursor a, CXCursor b)
{
    return a.kind == b.kind && clang_equalRanges(clang_getCursorExtent(a), clang_getCursorExtent(b));
}

bool is_record_kind(enum CXCursorKind kind)
{
    return kind == CXCursor_StructDecl || kind == CXCursor_ClassDecl || kind == CXCursor_UnionDecl ||
           kind == CXCursor_ClassTemplate || kind == CXCursor_ClassTemplatePartialSpecialization;
}
