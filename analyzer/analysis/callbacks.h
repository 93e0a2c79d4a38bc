/* The functions and lambdas that a call hands on, and that its callee runs. */
#pragma once

#include "analysis/effects.h"

/* The call that a callee makes of a function which it is given. */
struct step call_back(const struct step *call, const struct value *function);
/* The first answer with an effect of the topic, among the callbacks that the call runs; or NULL. */
const struct summary *summary_of_callbacks(const struct step *call, struct question question);
