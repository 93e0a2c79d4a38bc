/* Checks one file in each of its configurations. */
#pragma once

#include "engine/analyse.h"
#include "engine/load.h"

/* Adds each finding once, unsorted. Gives the first configuration's unit, which lists what all of them read.
 */
struct unit *check_file(struct loader *loader, const struct load_request *request,
                        const struct analysis_options *options, struct report *report);
