/* What steps do to futures: poll, run, spawn, drop, move and remake them. */
#pragma once

#include "analysis/typestate.h"
#include "analysis/unit_search.h"

/* Whether the unit's functions can have to do with futures at all. */
bool may_handle_futures(struct program *program);
/* The function's steps, or none if it cannot have to do with futures. */
const GPtrArray *steps_with_futures(struct program *program, struct function *function);
/* The poll, run, spawn or drop by the step of that future as it is, not made anew first; or NULL. */
const struct effect *handling_of(const struct step *step, const struct place *future);
/* The same, also where a helper does so on only some of its paths. */
const struct effect *possible_handling(const struct step *step, const struct place *future,
                                       const struct facts *facts);
/* What it is to the callers of its function: a poll until the future is ready is a run. 0 for a poll whose
 * result they do not get. */
effect_set handling_seen_by_caller(const struct effect *handling);
/* Whether the step may give the future a new life: by assignment, by reset, or in a callee. */
bool may_remake(const struct step *step, const struct place *future);
/* The same, but not for a helper that may as well leave it as it was. */
bool is_taken_to_remake(const struct step *step, const struct place *future, const struct facts *facts);
bool must_remake(const struct step *step, const struct place *future);
bool cancels_task(const struct step *step);
bool type_has_model(const struct program *program, const struct type *type, effect_set kinds);
bool is_future_type(struct program *program, const struct type *type);
bool is_stream(const struct program *program, const struct place *future);
/* The future that an await polls through a wrapper that does nothing but poll it, or NULL. */
const struct place *wrapped_future(const struct step *poll);

/* These are for a tracked future whose start is a poll, run, spawn or drop. */
event is_found_ready, is_found_pending; /* by a branch on the result of the starting poll */
event is_asked_whether_done, is_noted_in_a_bit;
event is_handled, is_dropped, is_remade, is_moved;
event is_overwritten; /* a new value in the same storage does not take a task off the executor's queue */
event may_finish_tasks, may_run_executor;
