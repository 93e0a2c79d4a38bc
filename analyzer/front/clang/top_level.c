#include "front/clang/top_level.h"

#include <stdbool.h>

struct visit {
    CXCursorVisitor visitor;
    CXClientData data;
    bool has_seen_declaration;
};

/* libclang walks the preprocessor's records first, and a break there ends only that walk. */
static enum CXChildVisitResult pass_on(CXCursor cursor, CXCursor parent, CXClientData data)
{
    struct visit *visit = data;
    if (cursor.kind >= CXCursor_FirstPreprocessing && cursor.kind <= CXCursor_LastPreprocessing)
        return visit->has_seen_declaration ? CXChildVisit_Continue : CXChildVisit_Break;
    visit->has_seen_declaration = true;
    return visit->visitor(cursor, parent, visit->data);
}

void visit_declarations(CXTranslationUnit parsed, CXCursorVisitor visitor, CXClientData data)
{
    struct visit visit = {visitor, data, false};
    clang_visitChildren(clang_getTranslationUnitCursor(parsed), pass_on, &visit);
    /* That is not documented, and a release that differs must not make every file look empty. */
    if (!visit.has_seen_declaration)
        clang_visitChildren(clang_getTranslationUnitCursor(parsed), visitor, data);
}
