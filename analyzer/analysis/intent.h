/* Locals that start afresh at each poll because they are meant to. */
#pragma once

#include "analysis/prologue.h"

/* A count that does nothing but make the coroutine suspend once it has run out. */
bool is_budget(const struct prologue *prologue);
/* For a status or a count that each poll reports as it leaves, the shared exit code; else NULL. */
GHashTable *reporting_exit(const struct prologue *prologue);
/* Whether a goto of the prologue leaves with a value that is meant for the code at its label. */
bool is_prepared_for_jump(const struct prologue *prologue, const struct step *jump);
/*
 * `suspension` is a path that has just reached one. True if the cell is then only compared with constants,
 * and `initial` takes the same branches as every value that the path allows.
 */
bool branches_alike(const struct cell *cell, const struct path *suspension, int64_t initial);
/* Whether the stored value, were it kept, would make the coroutine suspend again for ever, and `initial` lets
 * it go on. */
bool is_yield_flag(const struct prologue *prologue, const struct step *suspension, int64_t stored,
                   int64_t initial);
