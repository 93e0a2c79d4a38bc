/* What a run says on stderr about its report. */
#pragma once

#include "cli/options.h"
#include "report/report.h"

/* What the report itself does not show. */
struct tally {
    guint files, excluded;
    guint suppressed, baselined, older, fixed;
};

void print_summary(const struct report *report, const struct tally *tally, const struct options *options);

const char *plural(guint count);
