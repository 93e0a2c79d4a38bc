/* Which headers of the standard library a file is sure to include, as the index tells without a parse. */
#pragma once

#include "project/flags.h"
#include "project/project.h"

/* The names of the large ones, always in the same order. */
GPtrArray *standard_includes_of(struct projects *projects, const char *path, const struct flags *flags);
