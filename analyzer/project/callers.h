/* Who calls a function or uses a name, to judge by names alone. */
#pragma once

#include "project/index.h"

/* The listed files with a function that calls this name. */
GPtrArray *files_that_call(const struct index *index, const char *name);
/* The listed files, other than headers, whose text has one of the words, which spaces divide. It stops
 * at `most`. */
GPtrArray *files_with_words(const struct index *index, const char *words, GHashTable *overlays, guint most);
