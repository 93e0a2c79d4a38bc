/* Lists on stderr the code that a run did not read. */
#pragma once

#include "cli/options.h"
#include "report/report.h"

/* Each cause stands once, and all fits on a screen unless the run is verbose. Tells whether any fails the
 * run. */
bool print_incomplete(const struct report *report, const struct options *options);
