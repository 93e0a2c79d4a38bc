/* Tasks: whether an executor ever runs them, and whether a join of one can end. */
#pragma once

#include "analysis/effects.h"
#include "shapes/coroutine.h"

/* Whether no run of its executor can follow the spawn. In executors.c. */
bool is_never_run(const struct effect *spawning);

enum deadlock_kind { NO_DEADLOCK, JOINS_ITSELF, JOINS_IN_CYCLE, JOINS_UNSPAWNED, JOINS_ENDLESS };

struct deadlock {
    enum deadlock_kind kind;
    const struct step *other; /* of a cycle, the join that closes it */
};

/* `join` is an EFFECT_AWAITS. In joins.c. */
struct deadlock find_deadlock(const struct effect *join);
