/* Guesses the macros that a build would define, from the #if lines that ask for them. */
#pragma once

#include "project/guess.h"

/* Defines a macro that steers past the #error at `offset` of `header`. Returns whether it did. */
bool guess_switch_past_error(const struct guess *guess, const char *header, uint32_t offset);
