/* What a path knows about a few integers, from the constants that it stored and the branches that it took. */
#pragma once

#include "flow/graph.h"

/* From `low` to `high`; but not `gap`, if `has_gap`. */
struct range {
    int64_t low, high, gap;
    bool has_gap;
};

enum { MOST_FACTS = 8 };

struct facts {
    uint32_t count;
    struct fact {
        const struct place *place;
        struct range range;
    } list[MOST_FACTS];
    const struct node *call; /* a call whose `result` is assumed, or NULL */
    int64_t result;
};

/* A condition that is tested more than once. Its truth is tracked like the value of a place. */
struct condition {
    struct place truth;       /* it has no root */
    const struct node *first; /* the first test, for which the truth holds */
    GPtrArray *operands;      /* the places that it reads */
};

bool is_comparison(const struct node *node);
enum operation negated(enum operation comparison);

/* Fills the graph's `tested`, `steady` and `conditions`. */
void find_tested_places(struct graph *graph);
/* The place whose value a branch compares with a constant, or a return gives; or NULL. */
const struct place *place_tested_at(const struct graph *graph, const struct step *step);

void facts_set(struct facts *facts, const struct place *place, int64_t value);
struct range facts_evaluate(const struct facts *facts, const struct graph *graph,
                            const struct node *expression);
/* Whether the place is known to hold exactly this value. */
bool facts_show(const struct facts *facts, const struct place *place, int64_t value);
/* Whether any value is ruled out for the place. */
bool facts_bound(const struct facts *facts, const struct place *place);
/* Whether `a` knows at least what `b` knows. */
bool facts_imply(const struct facts *a, const struct facts *b);

void facts_apply_step(struct facts *facts, const struct graph *graph, const struct step *step);
/* False if the facts rule the edge out. */
bool facts_apply_edge(struct facts *facts, const struct graph *graph, const struct edge *edge);
