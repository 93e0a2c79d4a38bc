/* A future's drop(), as the fixes that add to it see it. */
#pragma once

#include "refactor/draft.h"

struct drop_method {
    struct draft *draft;
    const struct coroutine *coroutine;
    struct function *function; /* NULL if there is none yet */
    const struct node *body;
    struct places *places;
    const struct place *self, *state;
    const char *state_text;
};

/* False if it is not written out in a way that can be added to. */
bool read_drop_method(struct draft *draft, const struct coroutine *coroutine, struct function *function,
                      struct drop_method *drop);
/* The coroutine's text for a part of its state, with drop()'s name for `self`. */
const char *as_seen_by_drop(const struct drop_method *drop, const char *text);

bool is_state(const struct drop_method *drop, const struct node *node);
bool mentions_state(const struct drop_method *drop, const struct node *root);
bool is_state_store(const struct drop_method *drop, const struct node *node);
/* 1 or 0 if the condition always or never holds with the state at `number`, else -1. */
int outcome_at(const struct drop_method *drop, const struct node *condition, int64_t number);
