/* The conditions of #if lines, as trees. */
#pragma once

#include "lex/directives.h"

enum term_kind {
    TERM_NUMBER,
    TERM_NAME,
    TERM_DEFINED,
    TERM_OPAQUE, /* a macro with arguments, or what is no expression; `name` is its text */
    TERM_NOT,
    TERM_AND,
    TERM_OR,
    TERM_CHOICE,    /* ?: */
    TERM_OPERATION, /* any other, on two operands */
};

struct term {
    enum term_kind kind;
    const char *name; /* of a macro, or an operator's spelling */
    int64_t value;
    const struct term *operands[3];
};

/* Never NULL. */
const struct term *parse_term(struct arena *arena, struct span text);
/* What the line itself tests; NULL for an #else. */
const struct term *condition_of(struct arena *arena, const struct directive *line);
int64_t apply_operator(const char *spelling, int64_t left, int64_t right);
