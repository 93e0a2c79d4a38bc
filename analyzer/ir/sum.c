#include "ir/sum.h"

bool same_term(const struct term *a, const struct term *b)
{
    return a->place == b->place && a->is_address == b->is_address && same_value(a->value, b->value);
}

void sum_add_term(struct sum *sum, struct term term)
{
    for (uint32_t i = 0; i < sum->count; i++) {
        struct term *known = &sum->terms[i];
        if (!same_term(known, &term))
            continue;
        known->factor += term.factor;
        if (known->factor == 0)
            *known = sum->terms[--sum->count];
        return;
    }
    sum->is_lost |= sum->count == MOST_TERMS;
    if (!sum->is_lost && term.factor != 0)
        sum->terms[sum->count++] = term;
}

void sum_add_value(struct sum *sum, const struct value *value, uint64_t factor)
{
    int64_t number = 0;
    bool is_binary = value && value->kind == VALUE_OPERATION && value->count == 2;
    if (!value) {
        sum->is_lost = true;
    } else if (value->kind == VALUE_CONSTANT) {
        sum->constant += factor * (uint64_t)value->number;
    } else if (value->place && value->place->is_exact) {
        sum_add_term(sum, (struct term){.place = value->place, .factor = factor});
    } else if (value->kind == VALUE_ADDRESS && value->target && value->count == 2 &&
               place_is_indexed(value->target)) {
        sum_add_value(sum, value->operands[0], factor);
        sum_add_value(sum, value->operands[1], factor);
    } else if (value->kind == VALUE_ADDRESS && value->target && value->target->is_exact) {
        sum_add_term(sum, (struct term){.place = value->target, .is_address = true, .factor = factor});
    } else if (is_binary && (value->operation == OPERATION_ADD || value->operation == OPERATION_SUBTRACT)) {
        sum_add_value(sum, value->operands[0], factor);
        sum_add_value(sum, value->operands[1], value->operation == OPERATION_ADD ? factor : 0 - factor);
    } else if (is_binary && value->operation == OPERATION_MULTIPLY &&
               is_constant(value->operands[1], &number)) {
        sum_add_value(sum, value->operands[0], factor * (uint64_t)number);
    } else {
        sum_add_term(sum, (struct term){.value = value, .factor = factor});
    }
}

void sum_add(struct sum *sum, const struct sum *other, uint64_t factor)
{
    sum->constant += factor * other->constant;
    sum->is_lost |= other->is_lost;
    for (uint32_t i = 0; i < other->count; i++) {
        struct term term = other->terms[i];
        term.factor *= factor;
        sum_add_term(sum, term);
    }
}

bool sums_cancel(const struct sum *a, const struct sum *b, uint64_t factor)
{
    struct sum both = *a;
    sum_add(&both, b, factor);
    return !both.is_lost && both.count == 0;
}
