/* Finds the C and C++ libraries of a cross compiler by the layout of its folders, and the host's. */
#pragma once

#include "project/compiler.h"
#include "project/flags.h"

/* Puts the compiler's own folders in place of libclang's choice, unless the flags have settled the matter. */
void flags_add_target_headers(struct flags *flags, const struct compiler *compiler, const char *target);

/* Whether the host's libraries have a header of this name. */
bool host_has_header(const char *name);
/* Lets the host's libraries supply what a cross compiler's lack. */
void flags_add_host_headers(struct flags *flags);
