/* What the stages of coroutines_of share. */
#pragma once

#include "flow/coroutine.h"

struct point *point_new(struct program *program, struct coroutine *coroutine, struct span span);
struct coroutine *coroutine_new(struct program *program, struct function *function, enum mechanism mechanism,
                                const struct node *dispatch);

/* Candidates found from the tree alone: each point has a label and a store, but may not suspend. */
GPtrArray *find_candidates(struct program *program, struct function *function);
/* Whether a macro opens the dispatch and gives it its first label, as a library's begin macro does. */
bool is_opened_by_macro(const struct coroutine *coroutine);

/* Builds the graph with its suspensions, and drops the points that have none. */
void wire_suspensions(struct program *program, struct coroutine *coroutine);
struct step *add_suspension(struct coroutine *coroutine, struct point *point, struct step *departure,
                            struct step *resumed);
/* Marks the prologue and finishes the graph. */
void finish_wiring(struct coroutine *coroutine);

/* NULL unless the function is a poll function of Nova's ABI. */
struct coroutine *recognise_poll_function(struct program *program, struct function *function);
