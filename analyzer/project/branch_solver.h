/* Searches for macro settings that turn a branch of an #if on. */
#pragma once

#include "project/macro_values.h"

/* How far a search may go from what a build could do. Each allows all before it. */
enum licence {
    LICENCE_FLAGS,  /* -D and -U */
    LICENCE_FORCE,  /* also overriding the project's own #define lines */
    LICENCE_OPAQUE, /* also taking any test as true or false, such as __has_include or a compiler's macro */
};

struct branch_problem {
    const struct branch *wanted;
    const GPtrArray *kept_on, *kept_off; /* branches that must stay so; either may be NULL */
    GHashTable *fixed;                   /* the names of macros that may not change; may be NULL */
    enum licence licence;
};

enum solution { SOLUTION_FOUND, SOLUTION_NONE, SOLUTION_TOO_HARD };

/* If it finds settings, they are added to those of `values`. */
enum solution solve_branch(struct macro_values *values, const struct branch_problem *problem);
