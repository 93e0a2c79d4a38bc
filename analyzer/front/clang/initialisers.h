/* The globals that a unit defines, for calls through another file's table. */
#pragma once

#include "syntax/unit.h"

/* NULL if the unit does not define it, or could not be read. */
struct variable *c_read_global(struct unit *unit, const char *name);
