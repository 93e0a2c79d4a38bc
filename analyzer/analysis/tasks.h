/* Tasks: whether an executor ever runs them, and whether a join of one can end. */
#pragma once

#include "analysis/effects.h"
#include "analysis/unit_search.h"
#include "shapes/coroutine.h"

/* Whether no run of its executor can follow the spawn. In executors.c. */
bool is_never_run(const struct effect *spawning);
/* Whether nothing runs the spawn's executor before the end of `wait`, which runs another. In executors.c. */
bool is_idle_until(const struct step *spawn, const struct step *wait);

enum deadlock_kind { NO_DEADLOCK, JOINS_ITSELF, JOINS_IN_CYCLE, JOINS_UNSPAWNED, JOINS_ENDLESS, JOINS_IDLE };

struct deadlock {
    enum deadlock_kind kind;
    const struct step *other;   /* of a cycle, the join that closes it */
    const struct place *joined; /* what the code names: the task or its handle */
};

/* For an EFFECT_AWAITS, or the poll or run by which SafeC waits for handles. In joins.c. */
struct deadlock find_deadlock(const struct effect *join);

/* The rest is in handles.c. */
bool is_handle(const struct program *program, const struct type *type);
/* The values of the handles that an await or a run cannot end without: its own, or those in a join_all. */
GPtrArray *handles_awaited_by(const struct step *wait);
/* The task that a handle was made for in its own function, or NULL. */
const struct place *task_of_handle(const struct value *handle);
/* The same if the handle came to the coroutine from the function of `at`, which has set it up as `task`. */
const struct place *task_of_given_handle(const struct step *at, const struct place *task,
                                         const struct coroutine *coroutine, const struct value *handle);
step_test may_abort;
/* The coroutine that a future is, or that the function of `at` has put in a task; or NULL. */
const struct coroutine *coroutine_in(const struct step *at, const struct place *task);
