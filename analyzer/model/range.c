#include "model/range.h"

#include <glib.h>

const struct range any_value = {INT64_MIN, INT64_MAX, 0, false};

struct range range_of(int64_t value)
{
    return range_between(value, value);
}

struct range range_between(int64_t low, int64_t high)
{
    return (struct range){low, high, 0, false};
}

struct range range_without(int64_t value)
{
    return (struct range){INT64_MIN, INT64_MAX, value, true};
}

struct range range_hull(struct range a, struct range b)
{
    struct range hull = range_between(MIN(a.low, b.low), MAX(a.high, b.high));
    int64_t gap = a.has_gap ? a.gap : b.gap;
    if (!range_has(a, gap) && !range_has(b, gap))
        range_narrow(&hull, range_without(gap));
    return hull;
}

bool range_is_any(struct range range)
{
    return range.low == INT64_MIN && range.high == INT64_MAX && !range.has_gap;
}

bool range_is_exact(struct range range)
{
    return range.low == range.high;
}

bool range_has(struct range range, int64_t value)
{
    return value >= range.low && value <= range.high && !(range.has_gap && range.gap == value);
}

bool range_is_within(struct range tight, struct range wide)
{
    return tight.low >= wide.low && tight.high <= wide.high && !(wide.has_gap && range_has(tight, wide.gap));
}

bool range_narrow(struct range *range, struct range other)
{
    struct range both = range_between(MAX(range->low, other.low), MIN(range->high, other.high));
    const struct range sides[] = {*range, other};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        int64_t gap = sides[i].gap;
        if (!sides[i].has_gap || !range_has(both, gap))
            continue;
        if (range_is_exact(both))
            return false;
        if (gap == both.low)
            both.low++;
        else if (gap == both.high)
            both.high--;
        else
            both = (struct range){both.low, both.high, gap, true};
    }
    *range = both;
    return both.low <= both.high;
}
