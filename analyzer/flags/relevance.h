/* Spares the parse of a C++ file, which takes seconds, when its words rule a coroutine out. */
#pragma once

#include "flags/flags.h"
#include "flags/project.h"

/*
 * Looks at the code of the file and of every project header that it may include, and at each macro that this
 * code may use. For a header, the macros of its nearest includers count too.
 */
bool file_may_matter(struct projects *projects, const char *path, const struct flags *flags);
