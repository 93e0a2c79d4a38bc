/* What functions and types mean, where structure cannot tell: built-in tables, extended by the config. */
#pragma once

#include <glib.h>

/* A name is `function`, or `Type::method` where the receiver's type matters. Any of the lists may be NULL. */
struct extra_names {
    GStrv blocking_calls;
    GStrv lock_calls;
    GStrv unlock_calls;
    GStrv freeing_calls;
    GStrv keeping_calls; /* they hold on to their pointer arguments */
    GStrv streams;       /* types that may be awaited again */
};
