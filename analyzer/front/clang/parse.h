/* Runs libclang on one file with given flags, and sums up how that went. */
#pragma once

#include "front/clang/library.h"
#include "project/flags.h"
#include "project/project.h"

struct parser;
struct precompiled;
struct stand_ins;

/* A place where the preprocessor gave up: at a header that it did not find, or else at an #error. */
struct obstacle {
    char *file;
    uint32_t offset;
    char *header;
    bool is_quoted;
};

/* Standard headers that are read before the file's first line. The result is the same if they are not
 * precompiled. */
struct headers_ahead {
    const char *list;                /* #include lines; NULL if there are none */
    struct precompiled *precompiled; /* may be NULL */
};

/* What reading a parse has learnt. A reparse is for the same directives and headers, so it stays true. */
struct parse_memory {
    struct arena *arena;
    GHashTable *macros;        /* those of front/clang/macros.c */
    GHashTable *project_files; /* a unit's path -> the names of the files in it that are not foreign */
};

typedef struct parse {
    CXTranslationUnit parsed; /* NULL if libclang refused the file */
    char *path;
    struct flags *flags;
    struct stand_ins *stand_ins; /* NULL if the text was parsed as it is */
    struct headers_ahead ahead;  /* what is precompiled is left out of each walk over the parse */
    unsigned reparses;
    struct parse_memory *memory;
    GPtrArray *obstacles;
    GPtrArray *files_at_fault; /* the CXFile of each error */
    unsigned missing_headers;
    unsigned errors;
    unsigned undeclared_calls;
    bool has_bad_flags;
    bool lacks_new_keywords; /* it may be written to a newer standard */
} Parse;

/* With `keeps_warm`, parser_reparse() precompiles the headers at the top of a file, in memory. */
struct parser *parser_new(bool keeps_warm);
void parser_free(struct parser *parser);

/* `overlays` (may be NULL) maps real paths to unsaved text. The flags are copied. */
struct parse *parser_parse(struct parser *parser, const char *path, const struct flags *flags,
                           GHashTable *overlays, struct headers_ahead ahead);
struct parse *parser_parse_for_saving(struct parser *parser, const char *list, const struct flags *flags);
/* The same file with the same flags, and with stand-ins. */
struct parse *parser_parse_with(struct parser *parser, const struct parse *earlier,
                                struct stand_ins *stand_ins, GHashTable *overlays);
/* Only for a text with the same directives, and the same headers. */
void parser_reparse(struct parse *parse, GHashTable *overlays);
void parse_free(struct parse *parse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parse, parse_free)

enum language parse_language(const struct parse *parse);
unsigned parse_errors_in(const struct parse *parse, const char *path);

/* Whether libclang takes these flags, tried on an empty file. */
bool parser_accepts(struct parser *parser, const struct flags *flags);
