/* Poll functions written by hand against Nova's ABI: slot 0 of the state is the resume tag, slot 1 the
 * output. */
#pragma once

#include "shapes/coroutine.h"

enum { POLL_PENDING_STATUS = 0, POLL_READY_STATUS = 1, SLOT_TAG = 0, SLOT_OUTPUT = 1 };

/* Whether a load or store may be of that slot. */
bool may_be_slot(const struct step *access, int64_t slot);
