/* Spares the parse of a file whose words rule out that it holds or drives a coroutine. */
#pragma once

#include "project/flags.h"
#include "project/project.h"

/* Looks at the file, at each header that it may include with these flags, and at the macros of all of them.
 */
bool file_needs_parse(struct projects *projects, const char *path, const struct flags *flags,
                      bool leaves_far_headers);

/*
 * Whether the file matters only for headers that it includes through others, and `checked` (real paths) has
 * them all. One header that every file reaches would otherwise have the whole project parsed.
 */
bool far_headers_are_checked(struct projects *projects, const char *path, GHashTable *checked);
