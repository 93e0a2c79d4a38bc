/* Tells from a C file's text that its macros grow beyond all bounds, which libclang takes long to show. */
#pragma once

#include "base/source.h"

/*
 * The cause and remedy if the file's macros, and those of headers beside it, yield more than the limit, or
 * else NULL. Conditions are not evaluated, so ask only about a file that is slow or has crashed the parser.
 */
char *describe_runaway_macro(const char *path, GHashTable *overlays, uint32_t *line);
