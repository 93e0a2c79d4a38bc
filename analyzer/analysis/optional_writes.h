/* Callees that write through a pointer on only some of their paths, and how their callers can tell. */
#pragma once

#include "analysis/cells.h"

/* For the summary of what a parameter points to: adds EFFECT_PARTLY, with the results that mean nothing was
 * written. */
void note_optional_write(const struct graph *graph, struct facts given, const struct cell *cell,
                         struct clause *clause);
/* For a visitor at such a call: supposes that it has not written. False unless the caller tests or returns
 * the result. */
bool suppose_unwritten(const struct access *call, struct path *path);
/* For a branch after such a call: whether the facts leave it open, and it may tell whether the call wrote. */
bool may_ask_whether_written(const struct cell *cell, const struct path *path);
