/* An accessor is a function of one statement that only loads or stores, such as get_slot(state, 1). */
#pragma once

#include "ir/program.h"

/* Replaces each call of an accessor in the function's tree by the accessor's code. */
void inline_accessors(struct program *program, struct function *function);
