/* Poll functions written by hand for the reference header or SafeC. Each poll starts at the top. */
#pragma once

#include "ir/walk.h"
#include "shapes/coroutine.h"

/* The parameter that holds the waker, or NULL. */
const struct variable *context_parameter(const struct function *function);
/* Whether the path has come to a return, and is sure to give Pending there. */
bool gives_pending(const struct path *path);
