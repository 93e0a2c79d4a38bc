/* Tells whether a file's result rests on certain other files. */
#pragma once

#include "driver/run.h"

/* Checks the job anew to see. True as well if that fails. `paths` is a set of real paths. */
bool job_reads_any(const struct job *job, const struct loader_options *options, GHashTable *paths);
