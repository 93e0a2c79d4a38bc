/* A future is a struct with the methods poll and drop. In C they are the functions STRUCT_poll and
 * STRUCT_drop. */
#pragma once

#include "shapes/coroutine.h"

bool includes_reference_header(const struct unit *unit);
/* The struct whose method an ASYNC coroutine is, if its state lies in it; else NULL. */
const char *future_name(const struct coroutine *coroutine);
/* The type's poll method, if that is a coroutine in sight. */
const struct coroutine *coroutine_of_future(struct program *program, const struct type *type);
/* The coroutine of the struct whose drop() this is, or NULL. */
const struct coroutine *coroutine_dropped_by(struct program *program, struct function *drop);
/* Whether the future has a drop() whose body is in a file that was not read. */
bool is_drop_out_of_sight(struct program *program, const struct coroutine *coroutine);
/* Whether all that a drop of the coroutine does is in sight. `drop` is then its drop(), or NULL if it has
 * none. */
bool find_drop_of(const struct coroutine *coroutine, struct function **drop);
/* Whether the struct is defined in the unit's own file, so that no other can name its members. */
bool is_private_record(const struct unit *unit, const struct record *record);
/* The poll of an await, or NULL for a yield. */
const struct step *poll_step(const struct coroutine *coroutine, const struct point *point);
