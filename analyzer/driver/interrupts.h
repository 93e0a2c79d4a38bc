/* Holds back Ctrl-C and its kin while there is something to finish or to clean up. */
#pragma once

#include <signal.h>
#include <stdbool.h>

struct interrupts {
    sigset_t held;
    sigset_t mask_before;
};

struct interrupts interrupts_hold(void);
bool interrupts_are_pending(const struct interrupts *interrupts);
/* A signal that came meanwhile now ends the program. */
void interrupts_release(const struct interrupts *interrupts);
