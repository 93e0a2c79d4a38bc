/* What a step sets afresh: to a constant, or to a value that owes nothing to what the place held. */
#pragma once

#include "analysis/formulas.h"

/* For a struct or an array, a constant is what each part gets. */
struct start {
    const struct step *step;
    const struct place *place; /* it is exact, and outlasts the frame */
    struct range value;        /* exact, or any value */
};

/* A list of struct start, for what the step always sets so. */
GArray *starts_by(const struct step *step);
/* Whether the value is made of nothing but constants and what its function is given. */
bool comes_from_arguments(const struct start *start);
/* Whether it is made of nothing that its function changes, and of no call that may answer otherwise. */
bool is_same_in_each_poll(const struct start *start);
/* Whether the caller hands it in, and so may hand in something else the next time. */
bool is_handed_in(const struct start *start);
