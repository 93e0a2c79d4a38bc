/* Path patterns in the manner of .gitignore. */
#pragma once

#include <stdbool.h>

/* Whether the pattern matches the relative path of a file, or a folder on the way to it. */
bool pattern_matches(const char *pattern, const char *path);
