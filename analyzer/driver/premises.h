/* Checks what fixes assume about the code of the whole project, however few of its files the run checks. */
#pragma once

#include "report/report.h"

/* Each fix that waits for its premise becomes safe, or gets the reason why it is not. `overlays` may be NULL.
 */
void check_premises(struct report *report, GHashTable *overlays);
