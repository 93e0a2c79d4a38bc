/* Finds the files through which a header is meant to be read. */
#pragma once

#include "flags/project.h"

/* Goes through the project nearest first, and reads no more files than it must: each becomes an input. */
typedef struct includers {
    struct projects *projects;
    const char *header;
    GPtrArray *candidates;
    guint next;
} Includers;

struct includers includers_of(struct projects *projects, const char *header);
/* The next file that names the header in an #include, or NULL. It may be a header itself. */
const char *includers_next(struct includers *includers);
void includers_clear(struct includers *includers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Includers, includers_clear)
