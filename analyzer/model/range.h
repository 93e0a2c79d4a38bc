/* Sets of integers: an interval with at most one hole. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* From `low` to `high`; but not `gap`, if `has_gap`. */
struct range {
    int64_t low, high, gap;
    bool has_gap;
};

extern const struct range any_value;

struct range range_of(int64_t value);
struct range range_between(int64_t low, int64_t high);
struct range range_without(int64_t value);
struct range range_hull(struct range a, struct range b);

bool range_is_any(struct range range);
bool range_is_exact(struct range range);
bool range_has(struct range range, int64_t value);
bool range_is_within(struct range tight, struct range wide);
/* Leaves what is also in `other`, as far as one hole can tell. False if that is nothing. */
bool range_narrow(struct range *range, struct range other);
