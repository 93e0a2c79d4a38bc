/* What functions and types mean, where structure cannot tell: built-in tables, extended by the config. */
#pragma once

#include "syntax/tree.h"

/* A name is `function`, or `Type::method` where the receiver's type matters. Any of the lists may be NULL. */
struct extra_names {
    GStrv blocking_calls;
    GStrv lock_calls;
    GStrv unlock_calls;
    GStrv freeing_calls;
    GStrv keeping_calls; /* they hold on to their pointer arguments */
    GStrv streams;       /* types that may be awaited again */
};

enum meaning {
    MEANS_BLOCKING,
    MEANS_BLOCKING_IN_SAFEC,
    MEANS_LOCK,
    MEANS_TRY_LOCK, /* it holds the lock if it returns zero */
    MEANS_TRY_LOCK_IN_SAFEC,
    MEANS_TRY_LOCK_WITH_TRUTH, /* it holds the lock if it returns true */
    MEANS_UNLOCK,
    MEANS_FREEING,
    MEANS_KEEPING,
    MEANS_BORROWING, /* its result holds on to its pointer arguments */
    MEANS_BORROWING_RECEIVER,
    MEANS_POINTING_INTO, /* its result points into its first argument */
    MEANS_LETTING_GO,    /* it undoes a keeping call on the same pointer */
    MEANS_STREAM,
    MEANS_NEVER_RETURNING,
    MEANS_NOT_EVALUATING, /* like sizeof, it does not evaluate its arguments */
    MEANS_UNWINDING,
    MEANS_STACK_MEMORY,
    MEANS_SAVING_CONTEXT,
    MEANS_RESTORING_CONTEXT,
    MEANS_RUNNING, /* it polls a future to completion */
    MEANS_SPAWNING,
    MEANS_AWAITING_TASK, /* it returns once spawned tasks have finished */
    MEANS_POLLING,
    MEANS_DROPPING,
    MEANS_RESETTING,
    MEANS_REPLACING, /* it overwrites what its first argument points to */
    MEANS_COUNT,
};

enum pointer_use { USE_UNKNOWN, USE_READS, USE_WRITES, USE_UPDATES };

/* What a well-known function does with the memory behind an argument. */
enum pointer_use known_pointer_use(const struct node *call, uint32_t argument);

/* `extra` and `owner` may be NULL. */
bool name_means(const struct extra_names *extra, enum meaning meaning, const char *owner, const char *name);
/* False for a node that is not a call by name. */
bool call_means(const struct extra_names *extra, enum meaning meaning, const struct node *call);
