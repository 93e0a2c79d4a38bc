/* Tasks: whether an executor ever runs them, and whether a join of one can end. */
#pragma once

#include "analysis/effects.h"
#include "analysis/unit_search.h"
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
/* SafeC joins a task by awaiting or running its handle. These four are in handles.c. */
bool is_handle(const struct program *program, const struct type *type);
bool waits_for_handle(const struct effect *handling);
struct deadlock find_deadlock_of_handle(const struct effect *wait);
/* The coroutine that a future is, or that the function of `at` has put in a task; or NULL. */
const struct coroutine *coroutine_in(const struct step *at, const struct place *task);

/* What both kinds of join ask. In joins.c. */
step_test starts_task;
/* Whether other files can reach it only if this one hands it to them. */
bool is_private_to_unit(const struct program *program, const struct place *task);
bool is_never_spawned(struct program *program, const struct place *task);
/* `facts` may be NULL. */
bool cannot_finish_without(const struct step *wait, const struct facts *facts);
