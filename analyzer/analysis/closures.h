/* What a C++ lambda does to the things that it captures by reference is not followed. */
#pragma once

#include "ir/graph.h"

/* Whether the step makes a closure, or calls what may be one. */
bool may_run_closure(const struct step *step);
