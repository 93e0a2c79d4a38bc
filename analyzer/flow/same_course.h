/* Whether a value that a suspension loses makes any difference to the tests that read it afterwards. */
#pragma once

#include "flow/access.h"
#include "flow/walk.h"

/*
 * `suspension` is a path that has just reached one. True if the cell is then only compared with constants,
 * and `initial` takes the same branches as every value that the path allows.
 */
bool takes_same_course(const struct graph *graph, const struct cell *cell, const struct path *suspension,
                       int64_t initial);
