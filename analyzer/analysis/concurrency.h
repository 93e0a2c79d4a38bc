/* What the project's code proves about the coroutines that run beside one. */
#pragma once

#include "analysis/effects.h"
#include "shapes/coroutine.h"

/* A call that runs the coroutine on one state while it is under way on another, or NULL. */
const struct witness *concurrent_instance(struct program *program, const struct coroutine *coroutine);
/* The same in the other files that call it, or a function that polls it. This has those files read. */
const struct witness *concurrent_instance_elsewhere(struct program *program,
                                                    const struct coroutine *coroutine);
/* Whether other files could call it in that way. */
bool is_polled_from_outside(struct program *program, const struct coroutine *coroutine);
/*
 * TOPIC_INSTANCES: a spawn with such a call for its witness; or, with a holder, the name of a public task
 * that runs an instance; or nothing. The subject is the path of the state, then the tasks that are known.
 * `owner` may be NULL.
 */
const struct summary *summarise_instances(struct program *program, const char *owner, const char *name,
                                          const char *subject);
/* Whether its coroutine comes to the step with a lock that keeps other instances away. */
bool takes_turns(const struct step *step);
