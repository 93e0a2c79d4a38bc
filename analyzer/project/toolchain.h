/* What a compiler does without being told: its target, its macros and its system headers. */
#pragma once

#include "project/compiler.h"
#include "project/flags.h"

/*
 * Completes the flags of a command. `compiler` is all zero if there is none, and `device` is the chip that a
 * vendor's option named, or NULL.
 */
void flags_add_toolchain(struct flags *flags, const struct compiler *compiler, const char *device);
