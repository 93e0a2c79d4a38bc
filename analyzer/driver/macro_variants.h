/* Macros that open or suspend a coroutine only in another configuration, as for a board with no RTOS. */
#pragma once

#include "driver/settings.h"

/* The branches, in the file or its headers, that may give such a macro of the file's that other meaning. */
GPtrArray *branches_of_macro_variants(struct arena *arena, struct settings *settings,
                                      const struct unit *first, const struct directive_tree *tree);
