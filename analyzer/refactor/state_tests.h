/* The places where code compares a coroutine's state with a number, as drop() does. */
#pragma once

#include "refactor/draft.h"

enum test_kind {
    TEST_EQUAL,   /* with == or != */
    TEST_ORDER,   /* with <, <=, > or >= */
    TEST_STORE,   /* an assignment, to resume somewhere else */
    TEST_LABEL,   /* of a switch */
    TEST_PATTERN, /* of a match */
};

struct state_test {
    enum test_kind kind;
    const struct function *function;
    const struct node *node; /* the comparison, assignment, label or arm */
    struct span number;      /* the whole range, if it is one */
    int64_t low, high;       /* the same unless it is a range */
    struct span guarded;     /* the code that runs if the test holds; empty if that is not plain */
};

/*
 * The tests in all code in sight, in text order. NULL if the state's value also goes where it cannot be
 * followed, or if the tests may be about another coroutine that uses the same field.
 */
GPtrArray *state_tests_of(struct draft *draft, const struct coroutine *coroutine);

/* `operation` is one of the six comparisons. */
bool compares(enum operation operation, int64_t left, int64_t right);
/* A point number as people miswrite it: in parentheses, or with a leading zero or a suffix. */
bool spelled_number(struct span text, int64_t *value);
/* Whether the awaits bear each number from 1 to the declared count once. */
bool is_well_numbered(const struct coroutine *coroutine);
