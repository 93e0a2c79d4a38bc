/* Macro definitions and their expansion. */
#pragma once

#include "front/safec/reading.h"

/* The macros of one root. */
struct macros {
    struct reading *reading;
    GPtrArray *defined; /* the words that have had a definition */
    int64_t spent;      /* tokens that macros and repeated includes have yielded */
    int depth;
    bool is_stopped; /* a limit was passed, and the rest of the root is not read */
};

/* A run of tokens that waits to be expanded. */
struct run {
    const struct token *at, *end;
    struct macro *macro; /* whose expansion it is, if any */
    GArray *owned;
};

/* The tokens are those after `#define`. They must outlive the unit's reading. False if they are malformed. */
bool sc_define_macro(struct macros *macros, const struct token *at, const struct token *end);
void sc_forget_macros(struct macros *macros);
/* The first token of what a macro without parameters stands for, as its definition spells it; else `name`. */
const struct token *sc_macro_alias(const struct token *name);

/* Appends the expansion of the runs, which are a stack: the last is read first. Empties the stack. */
void sc_expand_runs(struct macros *macros, GArray *runs, GArray *out);
void sc_expand(struct macros *macros, const struct token *at, const struct token *end, GArray *out);

/* Counts tokens against the limit, and gives false once any limit has been passed. */
bool sc_spend(struct macros *macros, size_t tokens, struct span place);
void sc_stop(struct macros *macros, struct span place, const char *reason);

static inline GArray *token_array_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct token));
}

static inline const struct token *first_token(const GArray *tokens)
{
    return (const struct token *)tokens->data;
}
