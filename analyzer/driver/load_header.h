/* Parses a header: on its own if it can stand alone, or else through a file that includes it. */
#pragma once

#include "driver/load_flags.h"

struct parse *parse_header(const struct loading *loading, const char *path, const struct flags *stated,
                           enum knowledge knowledge);
/* Takes a file's own parse, and returns that or a better one of a file that includes it. */
struct parse *parse_through_includer(const struct loading *loading, struct parse *alone);
