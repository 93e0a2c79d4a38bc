/*
 * An index of a package: its files, and which names each defines or mentions.
 * With it, checking a file does not mean parsing all the others.
 */
#pragma once

#include "front/safec/safec.h"

enum relation {
    DEFINES,  /* a struct, or a function that is not static */
    EXTENDS,  /* it has methods of a struct that it does not define */
    MENTIONS, /* anywhere, unless it has a struct of that name itself */
    RELATION_COUNT,
};

struct package {
    struct arena *arena; /* owns all below */
    const char *folder;
    GPtrArray *files;                    /* real paths, sources before headers */
    GPtrArray *folders;                  /* that were listed */
    bool is_whole;                       /* every folder and file could be read */
    GHashTable *related[RELATION_COUNT]; /* name -> array of paths */
};

/* Indexes the package, unless `memory` holds its index. `overlays` may be NULL. */
const struct package *sc_find_package(struct safec_memory *memory, const char *folder, GHashTable *overlays);
/* NULL if there are none. */
const GPtrArray *sc_related_files(const struct package *package, enum relation relation, const char *name);
bool sc_is_safec_source(const struct source *source);
