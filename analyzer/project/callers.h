/* Who calls a function, to judge by names alone. */
#pragma once

#include "project/index.h"

/* The listed files with a function that calls this name. */
GPtrArray *files_that_call(const struct index *index, const char *name);
