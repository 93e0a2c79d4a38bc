/* What a path knows about a few integers, from the constants that it stored and the branches that it took. */
#pragma once

#include "ir/graph.h"

enum { MOST_FACTS = 16 };

struct facts {
    uint32_t count;
    const struct step *call; /* a call whose `result` is assumed, or NULL */
    struct range result;
    const struct place *pinned; /* a place that is followed even where nothing tests it, or NULL */
    bool counts_laps;           /* a counter keeps its exact value, and is not only known to grow */
    struct fact {
        const struct place *place;
        struct range range;
        bool is_for_callees;  /* the function has set a flag that it leaves to other code to turn */
        bool has_passed_call; /* which may have started what the coroutine then waits for */
    } list[MOST_FACTS];
};

/* A quantity that is tested, as `a - b` is by `a < b` and `b <= a`. It is tracked like a place. */
struct condition {
    struct place truth;  /* it has no root */
    struct sum *sum;     /* the quantity, but for its constant */
    GPtrArray *operands; /* the places that it reads */
    bool is_related;     /* other facts may bear on it, since they are about the same places */
};

struct condition *condition_new(struct arena *arena);

enum operation negated(enum operation comparison);
/* The same comparison with its sides exchanged. */
enum operation mirrored(enum operation operation);
struct range passing_values(enum operation comparison, int64_t constant);

/* Fills the graph's `tested`, `steady` and `conditions`. */
void find_tested_places(struct graph *graph);
/* The values of the tested place that lead along a true or false edge. */
struct range values_on(const struct edge *edge);
/* The place whose value a branch compares with a constant, or a return gives; or NULL. */
const struct place *place_tested_at(const struct step *step);

/* Quicker than an assignment, since most of the list is unused. */
void facts_copy(struct facts *to, const struct facts *from);
void facts_set(struct facts *facts, const struct place *place, struct range range);
struct range facts_range(const struct facts *facts, const struct place *place);
/* `value` may be NULL. */
struct range facts_evaluate(const struct facts *facts, const struct value *value);
/* Whether `a` knows at least what `b` knows. */
bool facts_imply(const struct facts *a, const struct facts *b);

void facts_apply_step(struct facts *facts, const struct step *step);
/* False if the facts rule the edge out. */
bool facts_apply_edge(struct facts *facts, const struct edge *edge);
