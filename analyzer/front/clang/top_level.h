/* Walks the top level of a translation unit. */
#pragma once

#include "front/clang/library.h"

/* Leaves out the preprocessor's records, which are many, and slow to load from a precompiled preamble. */
void visit_declarations(CXTranslationUnit parsed, CXCursorVisitor visitor, CXClientData data);
