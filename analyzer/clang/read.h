/* Turns a translation unit that libclang has parsed into a unit. */
#pragma once

#include "syntax/unit.h"
#include "clang/library.h"

/*
 * The parse must have had CXTranslationUnit_DetailedPreprocessingRecord, CXTranslationUnit_KeepGoing,
 * -ferror-limit=0 and -D__COROLINT__. Bodies are read on demand, so `parsed` must outlive the unit.
 * Adds functions and problems.
 */
void c_read_unit(CXTranslationUnit parsed, struct unit *unit);
