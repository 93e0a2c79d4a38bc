/* Parses a header: on its own if it can stand alone, or else through a file that includes it. */
#pragma once

#include "engine/load_flags.h"

struct parse *parse_header(const struct loading *loading, const struct source *header,
                           const struct flags *stated, enum knowledge knowledge);
