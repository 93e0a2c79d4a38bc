/* Searches that go beyond one function, for what other code does to an object. */
#pragma once

#include "ir/program.h"

typedef bool step_test(const struct step *step, const struct place *object);

/* The graph with the suspensions, if the function resumes in its middle. It must have a readable body. */
struct graph *flow_of(struct program *program, struct function *function);

/* The first reachable step that passes, or NULL. */
const struct step *find_in_graph(const struct graph *graph, step_test *test, const struct place *object);
/* All such steps in the project's functions. A function that cannot be read counts, by a step that does
 * nothing. */
GPtrArray *find_all_in_unit(struct program *program, step_test *test, const struct place *object);
bool find_in_unit(struct program *program, step_test *test, const struct place *object);
bool is_called_in_unit(struct program *program, const struct function *function);

/* These compare across functions. */
bool same_variable(const struct variable *a, const struct variable *b);
bool may_be_same_object(const struct place *a, const struct place *b);
