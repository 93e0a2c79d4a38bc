/* Precompiled headers of the C++ standard library, which otherwise takes most of each parse. */
#pragma once

#include "front/clang/parse.h"

struct precompiled {
    int file;
    char *path;
    GHashTable *files; /* the paths of the headers in it, as clang spells them and real */
    GHashTable *names; /* of all that they include, as spelled */
    /* How many #include lines and skipped ranges it has. They come first among those of a parse. */
    unsigned directives, skipped_ranges;
    GHashTable *censuses; /* see known_names.c */
};

/* Keeps the last few. */
struct precompiler;

struct precompiler *precompiler_new(void);
void precompiler_free(struct precompiler *precompiler);

/* NULL if the headers do not compile with these flags. Acquire it to keep it past the next call. */
struct precompiled *precompile(struct precompiler *precompiler, struct parser *parser,
                               const GPtrArray *headers, const struct flags *flags);
struct precompiled *precompiled_acquire(struct precompiled *precompiled);
void precompiled_release(struct precompiled *precompiled);
