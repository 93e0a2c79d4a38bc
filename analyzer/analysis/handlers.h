/* Buffers that an interrupt handler works on after the code that set them up has gone on. */
#pragma once

#include "analysis/effects.h"

/* Whether the store starts such a transfer, by setting the global pointer that the handler follows. */
bool starts_transfer(const struct step *store);
/* Whether the step is the test of a loop that waits for hardware, and does no more than count its laps. */
bool is_test_of_spin(const struct step *step);
/* The same, or a call that has such a loop. */
bool spins(const struct step *step);
