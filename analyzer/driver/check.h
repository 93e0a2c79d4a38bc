/* Checks one file in each of its configurations. */
#pragma once

#include "driver/linker.h"

/* Adds each finding once, unsorted. Gives the first configuration's unit, which lists what all of them read,
 * callees' files too. `store` may be NULL. */
struct unit *check_file(struct loader *loader, const struct load_request *request,
                        const struct analysis_options *given, struct summary_store *store,
                        struct report *report);
