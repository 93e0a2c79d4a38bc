/*
 * Takes off a long include path the folders that a file does not use: clang tries to open each header in each
 * of them, which can be a fifth of a parse. The choice is a forecast, and is checked after the parse.
 */
#pragma once

#include "flags/flags.h"
#include "flags/project.h"

struct trimmer;

struct trimmer *trimmer_new(struct projects *projects);
void trimmer_free(struct trimmer *trimmer);

/* NULL if there is nothing to gain. */
struct flags *trimmer_trim(struct trimmer *trimmer, const char *path, const struct flags *flags);
/* Whether no folder left out by the last trim has any of the header names that the parse then met. */
bool trimmer_was_right(struct trimmer *trimmer, GHashTable *names);
