/* The ways to print coverage. */
#pragma once

#include "output/format.h"
#include "report/coverage.h"

void write_coverage_text(struct output *output, const struct coverage *coverage);
void write_coverage_json(struct output *output, const struct coverage *coverage);
/* The counts and the best remedies, without the list of coroutines. */
void write_coverage_markdown(struct output *output, const struct coverage *coverage);
