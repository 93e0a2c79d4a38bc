/* The files that were last read for their callees. The next caller often has another question about them. */
#pragma once

#include "driver/load.h"

struct recent;

struct recent *recent_new(void);
void recent_free(struct recent *recent);

/* NULL if there is none for this request. */
struct unit *recent_take(struct recent *recent, const struct load_request *request);
/* Takes the unit, and frees the oldest ones. */
void recent_keep(struct recent *recent, const struct load_request *request, struct unit *unit);
