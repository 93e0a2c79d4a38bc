/* Keeps the index's outlines in step with the disk, and in the cache between runs. */
#pragma once

#include "project/index.h"

/* Sets `saved` of each file, from the store (may be NULL) or its text. Returns whether any has changed. */
bool refresh_outlines(const GPtrArray *files, const char *store, unsigned threads);
bool refresh_outline(struct indexed_file *file);
