/* Guesses the macros that a build would define, from the #if lines that ask for them. */
#pragma once

#include "project/guess.h"

/*
 * Makes each choice in the files (struct indexed_file) that would end in its #error, since none of them
 * defines a macro that it tests. Gives the names of those macros, for the parse to confirm.
 */
GPtrArray *guess_switches_ahead(const struct guess *guess, const GPtrArray *files);
/* Defines a macro that steers past the #error at `offset` of `header`. Returns whether it did. */
bool guess_switch_past_error(const struct guess *guess, const char *header, uint32_t offset);
