/* Gives the findings that the user sees: those that neither the baseline nor the revision of --since has. */
#pragma once

#include "cli/invocation.h"
#include "cli/summary.h"
#include "driver/accepted.h"

typedef struct gate {
    struct invocation *invocation;
    struct accepted *accepted;
    char *revision;      /* its hash */
    struct known *older; /* what was wrong at the revision */
    bool has_run;
    struct tally tally; /* of the first run */
} Gate;

/* Reads the baseline and the revision. `gate` must be zeroed, and cleared afterwards even on failure. */
bool gate_open(struct gate *gate, struct invocation *invocation, GError **error);
void gate_clear(struct gate *gate);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gate, gate_clear)

/* Checks the invocation's files. The first run also mentions stale entries, or writes the new baseline. */
struct report *gate_run(struct gate *gate, GHashTable *overlays, GError **error);
