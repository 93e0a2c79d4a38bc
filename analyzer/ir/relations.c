/* What the facts about some quantities say of another: `a < b` and `b < c` of `a - c`, or `f & 3` of `f & 1`.
 */
#include "ir/conditions.h"

/* A quantity and its range. The one in question comes first, and then those of the facts. */
struct relation {
    const struct sum *sum;
    struct range range;
};

const struct place *masked_place(const struct term *term, int64_t *mask)
{
    *mask = INT64_MAX;
    if (!term->value || !is_operation(term->value, "&") || term->value->count != 2)
        return term->is_address ? NULL : term->place;
    bool is_mask_first = is_constant(term->value->operands[0], mask);
    bool has_mask = is_mask_first || is_constant(term->value->operands[1], mask);
    const struct place *place = term->value->operands[is_mask_first]->place;
    return has_mask && *mask >= 0 ? place : NULL;
}

static int64_t add_bounds(int64_t a, int64_t b, int64_t unbounded)
{
    return ABS(a / 2) < INT32_MAX && ABS(b / 2) < INT32_MAX ? a + b : unbounded;
}

static struct range add_ranges(struct range a, struct range b, bool is_subtracted)
{
    int64_t low = is_subtracted ? -MAX(b.high, -INT64_MAX) : b.low;
    int64_t high = is_subtracted ? -MAX(b.low, -INT64_MAX) : b.high;
    struct range sum = range_between(add_bounds(a.low, low, INT64_MIN), add_bounds(a.high, high, INT64_MAX));
    const struct range *holed = range_is_exact(a) ? &b : &a;
    if (holed->has_gap && (range_is_exact(a) || range_is_exact(b)))
        range_narrow(&sum, range_without(holed == &a
                                             ? add_bounds(a.gap, low, INT64_MIN)
                                             : add_bounds(a.low, is_subtracted ? -b.gap : b.gap, INT64_MIN)));
    return sum;
}

/* Cancels the terms of `rest` with the unused relations. Once none is left, its range must include zero. */
static bool can_cancel(const struct relation *relations, unsigned unused, const struct sum *rest,
                       struct range range)
{
    if (rest->count == 0 || rest->is_lost || range_is_any(range))
        return rest->is_lost || range_has(range, 0);
    for (unsigned i = 0; unused >> i; i++) {
        const struct sum *sum = relations[i].sum;
        for (uint32_t k = 0; (unused >> i & 1) && k < sum->count; k++) {
            bool is_subtracted = sum->terms[k].factor == rest->terms[0].factor;
            if (!same_term(&sum->terms[k], &rest->terms[0]) ||
                (!is_subtracted && sum->terms[k].factor != 0 - rest->terms[0].factor))
                continue;
            struct sum next = *rest;
            sum_add(&next, sum, is_subtracted ? UINT64_MAX : 1);
            if (!can_cancel(relations, unused & ~(1U << i), &next,
                            add_ranges(range, relations[i].range, is_subtracted)))
                return false;
        }
    }
    return true;
}

/* The values that some bits of one place may have. */
struct field_range {
    int64_t mask;
    struct range range;
};

static bool allows_bits(const struct field_range *fields, unsigned count, int64_t ones, int64_t zeros)
{
    for (unsigned i = 0; i < count; i++) {
        struct range possible = range_between(ones & fields[i].mask, ~zeros & fields[i].mask);
        if (!range_narrow(&possible, fields[i].range))
            return false;
    }
    return true;
}

/* Settles each bit that can have only one value, from the top down, until no more can be settled. */
static bool bits_agree(const struct relation *relations, unsigned count)
{
    struct field_range fields[MOST_FACTS + 1];
    unsigned used = 0;
    int64_t open = 0;
    const struct place *place = masked_place(&relations[0].sum->terms[0], &fields[0].mask);
    for (unsigned i = 0; place && i < count; i++) {
        const struct term *term = &relations[i].sum->terms[0];
        fields[used].range = relations[i].range;
        if (relations[i].sum->count == 1 && term->factor == 1 &&
            masked_place(term, &fields[used].mask) == place &&
            (term->value || place->type->is_unsigned || relations[i].range.low >= 0))
            open |= fields[used++].mask;
    }
    int64_t ones = 0;
    int64_t zeros = 0;
    for (int64_t before = 0; open != before;) {
        before = open;
        for (int64_t bit = INT64_C(1) << 62; bit; bit >>= 1) {
            if ((open & bit) && !allows_bits(fields, used, ones | bit, zeros))
                zeros |= bit;
            else if ((open & bit) && !allows_bits(fields, used, ones, zeros | bit))
                ones |= bit;
        }
        open &= ~(ones | zeros);
    }
    return allows_bits(fields, used, ones, zeros);
}

static bool is_related(const struct place *quantity)
{
    return !quantity->root && ((const struct condition *)quantity)->is_related;
}

bool facts_allow(const struct facts *facts, const struct place *quantity, struct range range)
{
    bool has_relations = is_related(quantity);
    for (uint32_t i = 0; i < facts->count; i++)
        has_relations |= is_related(facts->list[i].place);
    if (!has_relations || (!quantity->root && !is_related(quantity)))
        return true;
    struct sum places[MOST_FACTS + 1];
    struct relation relations[MOST_FACTS + 1];
    unsigned count = 0;
    for (uint32_t i = 0; i <= facts->count; i++) {
        const struct place *place = i == 0 ? quantity : facts->list[i - 1].place;
        if (i > 0 && (place == quantity || (!place->root && !is_related(place))))
            continue;
        places[count].count = 1;
        places[count].constant = 0;
        places[count].is_lost = false;
        places[count].terms[0] = (struct term){.place = place, .factor = 1};
        relations[count] =
            (struct relation){place->root ? &places[count] : ((const struct condition *)place)->sum,
                              i == 0 ? range : facts->list[i - 1].range};
        count++;
    }
    return can_cancel(relations, (1U << count) - 2, relations[0].sum, range) && bits_agree(relations, count);
}
