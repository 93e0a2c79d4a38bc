/* Coroutines that the preprocessor left out, so that a clean run does not seem to vouch for them. */
#pragma once

#include "report/report.h"
#include "syntax/unit.h"

/* Looks at the unit's own file only, and passes over `#if 0`. */
void list_skipped(const struct unit *unit, struct report *report);
