/* From a path to a unit: picks the language, finds the flags and runs the front end. */
#pragma once

#include "syntax/unit.h"

/* Keeps what files of one run share: compilation databases, header indexes and libclang's index. */
typedef struct loader Loader;

struct loader_options {
    const char *const *databases; /* -p; may be NULL */
    bool verbose;                 /* say on stderr which flags are used, and why */
    bool keep_warm;               /* keep translation units for the next load of the same file */
};

struct load_request {
    const char *path;
    const char *const *flags; /* the config's, then those after `--`, with absolute paths; may be NULL */
    GHashTable *overlays;     /* real path -> unsaved text; may be NULL */
    /* Read every file with libclang, even one whose text shows that it holds nothing to check. */
    bool strict;
    const char *const *databases; /* the files that the config names; may be NULL */
};

/* Fails, with cause and remedy, if one of `databases` cannot be used. */
struct loader *loader_new(const struct loader_options *options, GError **error);
void loader_free(struct loader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loader, loader_free)

/* Always gives a unit: what cannot be read is among its problems. Free it before the next load. */
struct unit *loader_load(struct loader *loader, const struct load_request *request);

/* Whether a folder walk should take this file: C, C++ or SafeC, but not a Scala script. */
bool is_source_path(const char *path);
