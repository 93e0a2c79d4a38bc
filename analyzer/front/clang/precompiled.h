/* Precompiled headers of the standard library, which otherwise takes much of each parse. */
#pragma once

#include "front/clang/parse.h"

struct precompiled {
    struct arena *arena;
    int file;
    const char *path;
    GHashTable *files;       /* the paths of the headers in it, as clang spells them and real */
    GHashTable *included;    /* the names of all that they include, as spelled */
    unsigned skipped_ranges; /* so many come first among those of a parse */
    /* What they declare is listed once, for all the parses that use them. */
    GHashTable *macros, *functions; /* see macros.c */
    GHashTable *names;              /* see known_names.c */
};

/* Keeps the last few. */
struct precompiler;

struct precompiler *precompiler_new(void);
void precompiler_free(struct precompiler *precompiler);

/* The headers are precompiled once that pays, if they compile with these flags. The result lasts until the
 * next call. */
struct headers_ahead precompile(struct precompiler *precompiler, struct parser *parser,
                                const GPtrArray *headers, const struct flags *flags);
struct precompiled *precompiled_acquire(struct precompiled *precompiled);
void precompiled_release(struct precompiled *precompiled);
