/* The summary page of a job in GitHub Actions. */
#pragma once

#include "report/report.h"

/* Adds the report's coverage to the page, if the program runs in such a job. */
void write_job_summary(const struct report *report);
