/* Poll functions written by hand against Nova's ABI: slot 0 of the state is the resume tag, slot 1 the
 * output. */
#pragma once

#include "flow/coroutine.h"

enum { POLL_PENDING_STATUS = 0, POLL_READY_STATUS = 1, SLOT_TAG = 0, SLOT_OUTPUT = 1 };

/* Whether the place, behind the function's state pointer, may be in that slot. */
bool may_be_slot(struct program *program, const struct function *function, const struct node *object,
                 const struct place *place, int64_t slot);
