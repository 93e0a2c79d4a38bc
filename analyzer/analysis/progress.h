/* What the body makes of a place that the prologue starts afresh: a cursor, a count or a sum. */
#pragma once

#include "analysis/starts.h"
#include "analysis/waits.h"

/* Whether the loop that the wait ends steps the place on, and loses that at a suspension in its lap. */
bool loses_position(const struct start *start, const struct wait_test *wait);
/* A step that uses, after a resume, what the body had put in the place before; or NULL. */
const struct step *find_lost_use(const struct start *start);
