/* What the prologue undoes on every poll, so that the body gets nowhere. */
#pragma once

#include "analysis/waits.h"
#include "shapes/coroutine.h"

enum restart_kind {
    RESTARTS_TIMER,
    RESTARTS_COUNT,
    RESTARTS_VALUE,
    RESTARTS_FLAG,
    RESTARTS_CHILD,
    RESTARTS_ITSELF
};

struct restart {
    enum restart_kind kind;
    const struct place *place;
    const struct step *victim; /* the test, call or suspension that it makes futile */
    bool is_wanted_once; /* no loop comes back to the victim, for which the step would have to run again */
};

/* False unless the step is of the prologue, and restarts something. */
bool find_restart(const struct coroutine *coroutine, const struct step *step, struct restart *restart);
