/* Names for findings that stay the same when code moves. */
#pragma once

#include "output/format.h"

/* One distinct hexadecimal hash for each finding, in their order. Lines and wording do not count. */
GPtrArray *fingerprints_of(const struct output *output, const struct report *report);

/* A hash of the parts (ending with NULL) that differs each time `seen` meets them again. */
char *numbered_fingerprint(GHashTable *seen, const char *const *parts);
GHashTable *new_fingerprint_counts(void);
