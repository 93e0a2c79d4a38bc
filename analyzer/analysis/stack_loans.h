/* Addresses of a plain function's locals that a coroutine or a task still has when the function has returned.
 */
#pragma once

#include "analysis/escape.h"

/* A list of struct escape; empty for a coroutine. */
GPtrArray *find_stack_loans(struct program *program, struct function *function);
