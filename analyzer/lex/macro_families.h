/* What names alone suggest about a coroutine library whose macros are defined nowhere in sight. */
#pragma once

#include "lex/passages.h"

/* The indexes of a begin and end pair around a function's body, and of a pause between them. */
struct macro_family {
    guint begin, pause, end;
};

bool find_macro_family(const struct passage *function, struct macro_family *family);
