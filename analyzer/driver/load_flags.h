/* Parses a C or C++ file, and mends its flags until nothing more is gained. */
#pragma once

#include "driver/load.h"
#include "front/clang/read.h"
#include "project/lookup.h"

/* What one load works with. libclang must be open before anything is parsed. */
struct loading {
    struct parser *parser;
    struct precompiler *precompiler; /* NULL if parses are kept */
    struct databases *databases;
    struct projects *projects;
    struct disk *disk;
    struct unit *unit;
    const struct load_request *request;
    struct project_view project;
    /* Path -> text: the overlays and altered copies of files, and the files that redirect an #include. */
    GHashTable *texts, *redirects;
    GString *log; /* for --verbose; may be NULL */
};

/* How much is known about a file's flags, and so how much may be guessed. */
enum knowledge { KNOWN_NOTHING, KNOWN_IN_PART, KNOWN_EXACTLY };

/* Those of the file's database or else its build files, then the given ones. The dialect stays unknown unless
 * they settle it. */
struct flags *stated_flags(const struct loading *loading, const char *path, enum knowledge *knowledge);
struct parse *parse_with_repairs(const struct loading *loading, const char *path, const struct flags *stated,
                                 enum knowledge knowledge);

/* `more` may be NULL. Nothing is copied. */
void add_texts(GHashTable *texts, GHashTable *more);
/* All that the parser gets in place of the disk's files. */
GHashTable *loading_overlays(const struct loading *loading);

bool parse_is_better(const struct parse *parse, const struct parse *other);
void loading_log(const struct loading *loading, const char *format, ...) G_GNUC_PRINTF(2, 3);
void loading_log_flags(const struct loading *loading, const char *heading, const GPtrArray *flags);
