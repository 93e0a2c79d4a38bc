#include "ir/widths.h"

struct range values_of_type(const struct value *value)
{
    return value && value->type->highest && !value->cast
               ? range_between(value->type->lowest, value->type->highest)
               : any_value;
}

/* Other negative numbers stand for large ones, as in `size == -1`. */
bool is_beyond_type(const struct value *value, struct range before, struct range after)
{
    struct range possible = values_of_type(value);
    if (!range_narrow(&before, possible))
        return false;
    if (possible.high >= INT32_MAX)
        return possible.low == 0 && after.low == INT64_MIN && after.high == -1;
    return !range_narrow(&after, possible);
}

/* What is as wide as an int is converted again where it is compared, so it keeps its sign until then. */
struct range wrapped(struct range number, const struct type *type)
{
    if (!type || !type->highest || type->highest >= INT32_MAX || !range_is_exact(number) ||
        range_has(range_between(type->lowest, type->highest), number.low))
        return number;
    bool is_bool = type->lowest == 0 && !type->is_unsigned;
    uint64_t steps =
        ((uint64_t)number.low - (uint64_t)type->lowest) & (uint64_t)(type->highest - type->lowest);
    return range_of(is_bool ? 1 : type->lowest + (int64_t)steps);
}

struct range as_compared(struct range number, const struct value *comparison)
{
    int64_t highest = 0;
    for (uint32_t i = 0; i < 2; i++) {
        const struct value *side = comparison->operands[i];
        const struct type *type = side->cast ? side->cast : side->type;
        if (type->is_unsigned && type->highest > INT32_MAX)
            highest = MAX(highest, type->highest);
    }
    return highest && range_is_exact(number) && number.low < 0 && number.low > INT32_MIN
               ? range_of(highest + number.low + (highest != INT64_MAX))
               : number;
}
