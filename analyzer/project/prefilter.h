/* Spares the parse of a file whose words rule out that it holds or drives a coroutine. */
#pragma once

#include "flags/flags.h"
#include "flags/project.h"

/* Looks at the file, at each header that it may include with these flags, and at the macros of all of them.
 */
bool file_needs_parse(struct projects *projects, const char *path, const struct flags *flags);
