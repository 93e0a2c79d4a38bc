/* A value as a constant plus multiples of terms, so that two ways to write it can be compared. */
#pragma once

#include "ir/value.h"

enum { MOST_TERMS = 12 };

/* What a place holds, the address of a place, or a value that is no sum. */
struct term {
    const struct place *place;
    bool is_address;
    const struct value *value;
    uint64_t factor;
};

struct sum {
    uint64_t constant; /* it wraps, as the program's own numbers may */
    struct term terms[MOST_TERMS];
    uint32_t count;
    bool is_lost; /* it has grown too long, or depends on something unknown */
};

/* Their factors may differ. */
bool same_term(const struct term *a, const struct term *b);
void sum_add_term(struct sum *sum, struct term term);
/* `value` may be NULL. */
void sum_add_value(struct sum *sum, const struct value *value, uint64_t factor);
void sum_add(struct sum *sum, const struct sum *other, uint64_t factor);
/* Whether `a + factor * b` is a constant. */
bool sums_cancel(const struct sum *a, const struct sum *b, uint64_t factor);
