/* Spares the parse of a C++ header, which takes seconds, when its words rule a coroutine out. */
#pragma once

#include "flags/flags.h"
#include "flags/project.h"

/*
 * False only if the header has no switch, goto or case and no name that `is_telling`, neither in its own code
 * nor in any macro that it uses. Macros are taken from all that it and its nearest includers may include.
 */
bool header_may_matter(struct projects *projects, const struct source *header, const struct flags *flags,
                       bool (*is_telling)(const char *name));
