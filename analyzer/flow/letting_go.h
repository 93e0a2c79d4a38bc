/* How long a kept address stays kept. */
#pragma once

#include "flow/keeping.h"

/* What becomes of a parameter's value and still holds when the function returns. */
GPtrArray *lasting_keepings(struct program *program, const struct graph *graph,
                            const struct variable *parameter);

/* Whether the step overwrites the holder, or takes the object off its list. */
bool ends_keeping(struct program *program, const struct graph *graph, const struct keeping *keeping,
                  const struct step *step);
