/* Between a function's places and the paths by which summaries name them, such as `$1.next*` and `@timers`.
 */
#pragma once

#include "ir/graph.h"

/* NULL unless the place is a global, a static, or behind one of them or a parameter. */
const char *path_of_place(const struct graph *graph, const struct place *place);
/* The path by which the callee knows a place that the argument points to or into, or NULL. */
const char *path_in_callee(const struct step *call, uint32_t argument, const struct place *place);

enum { NO_ARGUMENT = UINT32_MAX };

/* Whether the path of a callee's summary starts at that argument; with NO_ARGUMENT, at none. */
bool path_starts_at(const struct step *call, const char *path, uint32_t argument);
/* The caller's place for such a path, or NULL. */
const struct place *place_in_caller(const struct step *call, const char *path, uint32_t argument);
/* The inverse of path_of_place. */
const struct place *place_at_path(const struct graph *graph, const char *path);

/* For a struct that is copied: the path of a part of the copy, and that part of what is loaded. */
const char *path_in_copy(const struct graph *graph, const struct place *part, const struct place *copy);
const struct place *place_in_copy(const struct step *load, const char *path);
