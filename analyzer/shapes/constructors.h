/* Searches the unit for code that makes a future's child. */
#pragma once

#include "shapes/coroutine.h"

/* False only if all the code that could make the member is in sight, and none but `except` does. */
bool may_be_made(struct program *program, const char *record, const struct place *member,
                 const struct function *except);
