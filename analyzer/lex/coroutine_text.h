/* The coroutines that a file's text shows, on either side of each #if and whether or not it compiles. */
#pragma once

#include "lex/traits.h"

/* Beside a name's traits: it is a macro that the parse has, or a declared function. */
enum { TRAIT_IS_KNOWN = 1 << 9 };

typedef unsigned trait_lookup(const char *name, void *data);

/* A word that opens or suspends the coroutine: a macro's name, or a `case` that is written by hand. */
struct site {
    struct span word;
    bool opens;
};

/* A function that is a coroutine, or may be or drive one. */
struct coroutine_text {
    const char *name; /* may be NULL */
    struct span extent;
    GArray *sites; /* struct site; empty if there are only hints */
};

GPtrArray *coroutine_texts_of(struct arena *arena, const struct source *source,
                              const struct directive_tree *tree, trait_lookup *look_up, void *data);
