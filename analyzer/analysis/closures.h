/* What a C++ lambda does to the objects that it reaches through its captures is not followed. */
#pragma once

#include "ir/graph.h"

/* Whether the step makes a closure, or calls what may be one. */
bool may_run_closure(const struct step *step);
