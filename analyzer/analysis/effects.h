/* What a step does, in the places of its own function: by itself, or by the summary of what it calls. */
#pragma once

#include "analysis/solver.h"
#include "ir/walk.h"

struct effect {
    effect_set kinds;
    const struct step *step;
    const struct place *place; /* NULL if there is none, or the function has no name for it */
    const struct place *holder;
    const struct clause *clause; /* never NULL */
};

/* These give lists of struct effect. The first two are for the topics that are about a whole call. */
const GPtrArray *effects_of(const struct step *step, enum topic topic);
/* What the facts say of the arguments may rule effects in or out. */
const GPtrArray *effects_given(const struct step *step, enum topic topic, const struct facts *facts);
const GPtrArray *argument_effects(const struct step *call, enum topic topic, uint32_t argument);
const GPtrArray *argument_effects_given(const struct step *call, enum topic topic, uint32_t argument,
                                        const struct facts *facts);
/* The accesses of a call to a global, by its name. */
const GPtrArray *global_effects(const struct step *call, const struct variable *global);

/* The accesses of the call through that argument, if it pointed to `target`. */
const GPtrArray *accesses_if_given(const struct step *call, uint32_t argument, const struct place *target);

/* The first effect with one of those kinds, or NULL. */
const struct effect *first_with(const GPtrArray *effects, effect_set kinds);
const struct effect *find_effect(const struct step *step, enum topic topic, effect_set kinds);
bool is_kept_in_result(const struct effect *effect);
/* The accesses of a call to anything that overlaps `place`, together. */
effect_set call_effects_on(const struct step *call, const struct place *place);
/* By how much a call is known to change the place. */
struct range change_by(const struct step *call, const struct place *place);
/* The effect by which a call may free the allocation that `place` is in, or NULL. */
const struct effect *find_freeing(const struct step *call, const struct place *place, uint32_t *argument);

/* By a model, a body in the unit or one in another file. NULL if the callee is out of sight. */
const struct summary *callee_summary(const struct step *call, struct question question);
/* For a constant table that the unit defines: what a call through that member, or any element for NULL, does.
 */
const struct summary *table_summary(struct program *program, const struct variable *table, const char *member,
                                    struct question question);
/* For a question about a call with these facts; NULL if they tell nothing. */
const char *context_of_call(const struct step *call, const struct facts *facts);

/* A walk's verdict on a path that it was looking for: END_WALK, or WALK_AGAIN if a call on it never returns
 * or a branch on it is impossible. */
enum verdict confirm(const struct path *path);

/* What is assumed of a callee out of sight, from its declaration and how it is called. In assumptions.c. */
struct clause assumed_clause(const struct step *call, enum topic topic, uint32_t argument);
bool is_const_argument(const struct step *call, uint32_t argument);
/* The functions that a call through a pointer may reach; empty unless all are known. In call_targets.c. */
GPtrArray *call_targets(const struct step *call);
/* Whether a try block around it stops a throw, or a setjmp before it in the same poll a longjmp. In
 * unwinding.c. */
bool is_contained(const struct effect *unwinding);
