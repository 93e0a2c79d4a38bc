/* Where a function lets an address outlive its own frame, and for how long. */
#pragma once

#include "analysis/effects.h"

struct escape {
    const struct step *step;    /* a store, a call or a return */
    const struct value *origin; /* what yields the address */
    const struct place *lent;   /* what it points to; NULL for memory without a name */
    const struct place *holder; /* NULL if it is kept out of sight, or returned */
    bool is_linked;             /* the object is where other code will come upon it */
    const struct witness *witness;
};

/* Says which calls are looked into. */
typedef bool call_filter(const struct step *call);

/*
 * Follows a parameter's value or, for NULL, the addresses of locals, compound literals, alloca's memory and
 * arena objects. `filter` may be NULL.
 */
GPtrArray *find_escapes(struct graph *graph, const struct variable *parameter, call_filter *filter);
/* Whether the step overwrites the holder, or takes the object off its list. */
bool ends_escape(const struct escape *escape, const struct step *step);
/* Whether it can still hold when the function returns. If the holder is then the result, it becomes a return.
 */
bool outlasts_function(struct escape *escape);

/* Whether the step leaves the address of the function's own memory in `holder`, a part of its frame. */
bool stores_own_address(const struct step *step, struct escape *found);
/* The places whose addresses a store or call leaves in `holder`. */
GPtrArray *targets_given_to(const struct step *step, const struct place *holder);
/* If the step stores what the holder has in another lasting place, adds that escape, unless the list has it.
 */
void add_copies(const struct escape *escape, const struct step *step, GPtrArray *escapes);
