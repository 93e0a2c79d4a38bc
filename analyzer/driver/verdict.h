/* Judges fixes by the reports from before and after them. */
#pragma once

#include "report/report.h"

/* Why the fixes of the findings in `fixed` must be dropped, or NULL if they did their work and no harm. */
const char *fix_objection(const struct report *before, const GPtrArray *fixed, const struct report *after);
