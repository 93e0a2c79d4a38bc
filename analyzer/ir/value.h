/* The operands of steps: expressions without side effects, over the results of earlier loads and calls. */
#pragma once

#include "ir/place.h"

enum value_kind {
    VALUE_UNKNOWN,
    VALUE_CONSTANT,  /* `number` */
    VALUE_LITERAL,   /* a string or a float */
    VALUE_FUNCTION,  /* `function` */
    VALUE_LOAD,      /* what `place` holds, if that is known; the operand is its address */
    VALUE_ADDRESS,   /* of `target`; the operands are the pointer and the index that lead there */
    VALUE_UNNAMED,   /* the address of a compound literal or an arena's object; the operand is its content */
    VALUE_RESULT,    /* of the call `step` */
    VALUE_OPERATION, /* `operation`, spelled `name` if it is OPERATION_OTHER */
    VALUE_CHOICE,    /* condition, [then], else */
    VALUE_AGGREGATE, /* it may hold any of its operands */
};

/* A cast makes no value of its own: `type` is that of what was cast. An operand may be NULL. */
struct value {
    enum value_kind kind;
    enum operation operation;
    const struct type *type;
    const struct type *cast;   /* the last type other than a pointer that it was cast to, or NULL */
    const struct place *taken; /* for a `?:`, `&&` or `||` that is stored: it holds what the arm gave */
    struct span span;
    const struct node *node; /* what it was lowered from */
    const char *name;
    int64_t number;
    struct function *function;
    const struct place *place;
    const struct place *target; /* what it points to, or NULL */
    const struct step *step;    /* the load or call that gives it */
    const struct value
        *assigned; /* an assignment stands for a load of its left side, with this as its right */
    const struct value **operands;
    uint32_t count;
};

/* All of these accept NULL. */
bool is_constant(const struct value *value, int64_t *number);
bool is_comparison(const struct value *value);
/* For the operations that have no number of their own, such as "%", which `%=` also is. */
bool is_operation(const struct value *value, const char *sign);
bool is_zeros(const struct value *value);
/* Whether both are the same operation on the same places and constants. */
bool same_value(const struct value *a, const struct value *b);
/* Whether it is worked out from the variable or its address, also by a call. */
bool value_mentions(const struct value *value, const struct variable *variable);
/* Adds the loads that it is worked out from, also by a call. */
void add_loads(const struct value *value, GPtrArray *loads);
/* Adds the places that it, or any part of it, may point to. */
void add_targets(const struct value *value, GPtrArray *targets);
/* A constant, zeros, an empty string, or an object that was constructed from nothing. */
bool is_blank_value(const struct value *value);
/* The outermost object around what it points to, or NULL. */
const struct place *allocation_of(struct places *places, const struct value *pointer);
