/* Searches of a function, or of all in the unit, for the steps that do something to an object. */
#pragma once

#include "ir/program.h"

typedef bool step_test(const struct step *step, const struct place *object);

/* NULL for a function of a system header. */
const struct node *own_body(struct function *function);
/* The graph with the suspensions, if the function resumes in its middle. It must have a readable body. */
struct graph *flow_of(struct program *program, struct function *function);

/* The first reachable step that passes, or NULL. */
const struct step *find_in_graph(const struct graph *graph, step_test *test, const struct place *object);
/* The last such step on each path to `at`; empty if some path has none. */
GPtrArray *find_last_before(const struct step *at, step_test *test, const struct place *object);
/* All such steps in the project's functions. A function that cannot be read counts, by a step that does
 * nothing. */
GPtrArray *find_all_in_unit(struct program *program, step_test *test, const struct place *object);
bool find_in_unit(struct program *program, step_test *test, const struct place *object);
GPtrArray *calls_in_unit(struct program *program, const struct function *function);
bool is_called_in_unit(struct program *program, const struct function *function);

/* A store to the object itself or a part of it, and one of its address. */
step_test is_store_to, stores_address_of;

/* These compare across functions. */
bool same_variable(const struct variable *a, const struct variable *b);
bool may_be_same_object(const struct place *a, const struct place *b);
