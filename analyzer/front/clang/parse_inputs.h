/* What a parse depends on: the files that it read, and those that it would have taken had they been there. */
#pragma once

#include "front/clang/parse.h"

void parse_note_inputs(const struct parse *parse, struct disk *disk);
/* Whether the parse read this file. */
bool parse_includes(const struct parse *parse, const char *path);
