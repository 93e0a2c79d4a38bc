/* Finds the files through which a header is meant to be read. */
#pragma once

#include "flags/project.h"

/*
 * Files of the project that include `header`, nearest first: a few that name it, then a few that name those.
 * Each may be a header itself. The caller frees the array but not the paths.
 */
GPtrArray *find_includers(struct projects *projects, const char *header);
