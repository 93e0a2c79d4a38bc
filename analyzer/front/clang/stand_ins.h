/* Parses a file again with stand-ins for what it lacks, for as long as that shows more of its coroutines. */
#pragma once

#include "front/clang/read.h"

/*
 * Takes `first`, and gives it back if its errors do not matter to a coroutine or to code that runs one. The
 * result has the same flags. `overlays` and `log` may be NULL. The unit may be left read from the result.
 */
struct parse *parse_with_stand_ins(struct parser *parser, struct parse *first,
                                   const struct project_view *project, struct unit *unit,
                                   GHashTable *overlays, GString *log);
/* Whether that would parse again. If so, the stand-ins of `parse` no longer fit it. */
bool parse_needs_stand_ins(const struct parse *parse, const struct project_view *project, struct unit *unit);
