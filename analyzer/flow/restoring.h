/* How the prologue gives a local its value again on every poll, and which steps put the value there for it.
 */
#pragma once

#include "flow/access.h"
#include "flow/coroutine.h"

struct restoring {
    struct program *program;
    const struct coroutine *coroutine;
    const struct cell *cell;
    GPtrArray *values;    /* what the prologue assigns */
    GPtrArray *loads;     /* the lasting places that it reads to do so */
    bool is_set;          /* the prologue writes the cell */
    bool is_blank;        /* and only with a constant or zeros */
    bool uses_parameters; /* other than the state, so the caller can hand the value back */
};

struct restoring *restoring_of(struct program *program, const struct coroutine *coroutine,
                               const struct cell *cell);

/* Whether a write in the body stores what the prologue would give anyway. */
bool repeats_prologue(const struct restoring *restoring, const struct step *write);
/* Whether `left -= n` has a twin beside it that moves what the prologue computes `left` from. */
bool moves_with_its_source(const struct restoring *restoring, const struct step *write);
/* Whether a goto of the prologue leaves with a value that is meant for the code at its label. */
bool is_prepared_for_jump(const struct restoring *restoring, const struct step *jump);
/*
 * A coroutine that switches on a copy of its state is generated code that spills what it needs. It cannot
 * spill pointers into its caller's buffers, so it rebuilds them on every call.
 */
bool is_rebuilt_by_design(const struct restoring *restoring);
bool saves_value(const struct restoring *restoring, const struct step *step);
/* A constant, zeros, or a call that fills memory with one byte. */
bool is_blank_value(const struct node *value);
bool is_state_variable(const struct coroutine *coroutine, const struct variable *variable);

/* The steps that run between a suspension and the function's exit. */
GHashTable *shared_exit_steps(const struct step *suspension);
