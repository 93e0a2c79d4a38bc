/* Who runs a function, and when. */
#pragma once

#include "analysis/unit_search.h"

/* Whether `caller` calls it, itself or through the functions of its unit. */
bool is_helper_of(const struct function *helper, struct function *caller);
typedef bool caller_test(const struct graph *caller, const void *data);
/* Whether the function has callers, and each passes the test, is start-up code, or is itself run only so. */
bool is_run_only_by(const struct graph *graph, caller_test *test, const void *data);
/* Whether code that sets the place runs once: in no loop, and on the one way from `main` or from the
 * constructor of the place's own object. `place` may be NULL. */
bool runs_at_start_up(const struct graph *graph, const struct node *code, const struct place *place);
bool does_only_at_start_up(const struct graph *graph, step_test *test, const struct place *place);
