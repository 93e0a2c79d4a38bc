/* Turns a translation unit that libclang has parsed into a unit. */
#pragma once

#include "syntax/unit.h"
#include "clang/parse.h"

/* Adds functions and problems. Bodies are read on demand, so the parse must outlive the unit. */
void c_read_unit(const struct parse *parse, struct unit *unit);
