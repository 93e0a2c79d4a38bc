/* What the code before the dispatch gives a cell on every poll, and the proof that this rebuilds its value.
 */
#pragma once

#include "analysis/cells.h"
#include "shapes/coroutine.h"

struct prologue {
    const struct coroutine *coroutine;
    const struct cell *cell;
    GPtrArray *writes;    /* the steps that set the cell on the way to the dispatch */
    GPtrArray *sources;   /* the lasting places that they read to do so */
    bool is_blank;        /* they give it only a constant or zeros, if anything */
    bool uses_parameters; /* other than the state, so the caller can hand the value back */
};

struct prologue *prologue_of(const struct coroutine *coroutine, const struct cell *cell);
/* The constant that every poll starts with, if there is one. */
bool initial_constant(const struct prologue *prologue, int64_t *number);
/* Whether the step may change what the next poll makes the value from, or hand it to the caller. */
bool may_save(const struct prologue *prologue, const struct step *step);
/* Whether a store or a call leaves nothing but a constant or zeros. */
bool is_blanking(const struct step *write);

/* `path` leads from a write of the cell to a suspension. Whether the next poll starts with the same value. */
bool is_rebuilt(const struct prologue *prologue, const struct path *path);
/* Whether the code that the suspension leaves through saves it, whatever led there. */
bool is_saved_on_way_out(const struct prologue *prologue, const struct step *suspension);
