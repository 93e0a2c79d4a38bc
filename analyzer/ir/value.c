#include "ir/graph.h"

#include <string.h>

bool is_constant(const struct value *value, int64_t *number)
{
    while (value && value->assigned)
        value = value->assigned;
    if (value && value->kind == VALUE_CONSTANT && number)
        *number = value->number;
    return value && value->kind == VALUE_CONSTANT;
}

bool is_comparison(const struct value *value)
{
    return value && value->kind == VALUE_OPERATION && value->operation >= OPERATION_EQUAL &&
           value->operation <= OPERATION_GREATER_EQUAL;
}

bool is_operation(const struct value *value, const char *sign)
{
    if (!value || value->kind != VALUE_OPERATION || !value->name || !g_str_has_prefix(value->name, sign))
        return false;
    const char *rest = value->name + strlen(sign);
    return !*rest || g_str_equal(rest, "=");
}

static bool same_text(struct span a, struct span b)
{
    return a.source && b.source && a.end - a.begin == b.end - b.begin &&
           memcmp(a.source->text + a.begin, b.source->text + b.begin, a.end - a.begin) == 0;
}

bool same_value(const struct value *a, const struct value *b)
{
    if (!a || !b || a == b)
        return a == b;
    if (a->kind != b->kind || a->kind == VALUE_UNKNOWN || a->kind == VALUE_RESULT ||
        a->operation != b->operation || a->number != b->number || a->place != b->place ||
        a->target != b->target || a->count != b->count || g_strcmp0(a->name, b->name) != 0)
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        if (!same_value(a->operands[i], b->operands[i]))
            return false;
    }
    return a->kind != VALUE_LITERAL || same_text(a->span, b->span);
}

/* What a value is made from: its operands, or the arguments of the call that gives it. */
static const struct value *const *parts_of(const struct value *value, uint32_t *count)
{
    *count = value->kind == VALUE_RESULT ? value->step->argument_count : value->count;
    return value->kind == VALUE_RESULT ? value->step->arguments : value->operands;
}

bool value_mentions(const struct value *value, const struct variable *variable)
{
    if (!value)
        return false;
    if (value->kind == VALUE_ADDRESS && value->target && value->target->root == variable)
        return true;
    uint32_t count = 0;
    const struct value *const *parts = parts_of(value, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (value_mentions(parts[i], variable))
            return true;
    }
    return value_mentions(value->assigned, variable);
}

void add_loads(const struct value *value, GPtrArray *loads)
{
    if (!value)
        return;
    if (value->kind == VALUE_LOAD && value->place)
        g_ptr_array_add(loads, (void *)value);
    uint32_t count = 0;
    const struct value *const *parts = parts_of(value, &count);
    for (uint32_t i = 0; i < count; i++)
        add_loads(parts[i], loads);
}

void add_targets(const struct value *value, GPtrArray *targets)
{
    if (value && value->target)
        g_ptr_array_add(targets, (void *)value->target);
    if (!value || value->target || value->kind == VALUE_LOAD || value->kind == VALUE_ADDRESS ||
        (value->kind == VALUE_OPERATION && value->type->kind != TYPE_POINTER))
        return;
    for (uint32_t i = value->kind == VALUE_CHOICE; i < value->count; i++)
        add_targets(value->operands[i], targets);
}

bool is_zeros(const struct value *value)
{
    for (uint32_t i = 0; value && value->kind == VALUE_AGGREGATE && i < value->count; i++) {
        if (value->operands[i] && !is_zeros(value->operands[i]))
            return false;
    }
    return value && (value->kind == VALUE_AGGREGATE || (value->kind == VALUE_CONSTANT && value->number == 0));
}

bool is_blank_value(const struct value *value)
{
    if (value && value->kind == VALUE_LITERAL)
        return value->type->kind == TYPE_SCALAR || value->span.end - value->span.begin <= sizeof "\"";
    if (value && value->kind == VALUE_RESULT)
        return value->type->kind != TYPE_SCALAR && !value->type->target && !value->step->callee &&
               value->step->argument_count == 0;
    return is_constant(value, NULL) || is_zeros(value);
}

const struct place *allocation_of(struct places *places, const struct value *pointer)
{
    if (!pointer)
        return NULL;
    return pointer->target ? place_allocation(places, pointer->target)
                           : allocation_pointed_to(places, pointer->node);
}
