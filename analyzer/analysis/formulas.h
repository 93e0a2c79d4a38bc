/*
 * What a value is worked out from, looking through locals that are set once and through the summaries of
 * functions that change nothing. `elapsed(&job->timer) >= 10` is the test of `ticks() - job->timer.start`.
 */
#pragma once

#include "analysis/effects.h"

enum term_kind {
    TERM_PLACE,
    TERM_READING, /* of a clock, or of another function that is given nothing. Its place is that of its name
                   */
    TERM_TIMER,   /* the timer of a model, which counts as positive once it has run out */
    TERM_UNKNOWN, /* it has no place */
};

struct term {
    enum term_kind kind;
    const struct place *place;
    const struct type *type;
    const struct step *step;    /* the load or call that reads it; may be NULL if it is unknown */
    const struct step *setting; /* what set the local through which it came, or NULL */
    int sign; /* 1 if it is added, -1 if it is taken away, 0 if it counts in some other way */
    bool is_in_callee;
    bool is_volatile;
    bool is_callees_clock;
    bool is_time; /* as a summary says */
};

struct formula {
    GArray *terms; /* without the constants */
    bool is_test;  /* the value is true if the sum is large enough; else it is the sum */
};

/* It lives as long as the graph. `value` may be NULL. */
struct formula formula_of(const struct graph *graph, const struct value *value);
/* Adds a value's terms to a formula with the sign 0. */
void add_to_formula(struct formula *formula, const struct value *value);
bool formula_reads(struct formula formula, const struct place *place);
/* Whether a term from the `first` on has that sign, and may be a clock. */
bool turns_true_in_time(struct formula formula, guint first, int sign);
bool is_static_of_other_file(const struct graph *graph, const struct place *place);
/* As in writes.h, for the place of a term. The second may read the other files that use a global. */
bool is_seen_to_change_input(const struct step *step, const struct place *place);
bool may_change_input(const struct step *step, const struct place *place);

#define FOR_EACH_TERM(element, formula) \
    for (const struct term *element = (const struct term *)(formula).terms->data, \
                           *element##_end = element ? element + (formula).terms->len : NULL; \
         element != element##_end; element++)

/* The one store or call that gives a part of a local the value which `reader` finds; or NULL. */
const struct step *sole_setting(const struct place *local, const struct step *reader);

/* The summary of TOPIC_TIME. In formula_summaries.c. */
void summarise_formulas(struct graph *graph, struct summary *summary);
