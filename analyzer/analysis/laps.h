/* Laps of a loop that leave everything as they found it, and so repeat for ever. */
#pragma once

#include "analysis/effects.h"

/* The last test on such a lap, if it has no suspension and only other coroutines could end it; else NULL. */
const struct step *find_endless_lap(const struct step *head);
