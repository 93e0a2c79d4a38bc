/* The SafeC front end. */
#pragma once

#include "syntax/unit.h"

/* What the files of one run share, while the disk does not change: the index of their package. */
struct safec_memory;

struct safec_memory *safec_memory_new(void);
void safec_memory_free(struct safec_memory *memory);

struct safec_request {
    const char *path;
    const char *const *flags;    /* -I, -D and -U count; may be NULL */
    GHashTable *overlays;        /* real path -> unsaved text; may be NULL */
    struct safec_memory *memory; /* may be NULL; the unit must be freed before its next use */
};

/* Always gives a unit: what cannot be read is among its problems. */
struct unit *safec_read_unit(const struct safec_request *request);

bool has_safec_extension(const char *path);
/* Tells a SafeC header from a C or C++ one. A header that is valid in both is not SafeC's, and one that only
 * includes others is in their language. */
bool safec_is_header(const struct source *source);
/* Scala scripts share the extension .sc. */
bool safec_is_scala_script(const struct source *source);
