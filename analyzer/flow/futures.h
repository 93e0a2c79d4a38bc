/* What steps do to futures: poll, run, spawn, drop and remake them. */
#pragma once

#include "flow/chain.h"
#include "flow/coroutine.h"

enum handling { HANDLING_NONE, HANDLING_POLLS, HANDLING_RUNS, HANDLING_SPAWNS, HANDLING_DROPS };

struct future_use {
    enum handling handling;
    const struct place *future; /* NULL if it has no known place */
    const struct chain *within; /* the calls by which a helper does it, or NULL */
};

/* By the callee's name and the arguments alone. */
enum handling handling_of_call(const struct program *program, const struct node *call);
/* In C, the address of a future's `future` member stands for the whole struct. */
const struct place *whole_future(const struct place *place);
struct future_use future_use_at(struct program *program, const struct graph *graph, const struct step *step);
/* Whether the step may give the future a new life: by assignment, by reset, or in a callee. */
bool may_remake(struct program *program, const struct graph *graph, const struct step *step,
                const struct place *future);
/* Whether the future is a coroutine in sight, and `part` a number in it other than its state. */
bool is_beside_state(struct program *program, const struct place *future, const struct place *part);
bool is_stream(const struct program *program, const struct place *future);

/* The poll of an await, or NULL for a yield. */
const struct step *poll_step(const struct coroutine *coroutine, const struct point *point);
/* The struct whose method an ASYNC coroutine is, if its state lies in it; else NULL. */
const char *future_name(const struct coroutine *coroutine);
/* Whether the future has a drop() whose body is in a file that was not read. */
bool is_drop_out_of_sight(struct program *program, const struct coroutine *coroutine);
