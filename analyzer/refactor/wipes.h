/* Whether a function, or what it calls, can clear or free a struct as a whole. */
#pragma once

#include "refactor/draft.h"

/* Each is the first such call or assignment in the function itself, or NULL. */
struct wipes {
    const struct node *seen;   /* it overwrites or frees one */
    const struct node *unseen; /* it hands one to code that is out of sight */
    bool frees;
};

/* It goes by types, so that no alias can hide the struct. Any object of the type counts. */
const struct wipes *wipes_in(struct draft *draft, struct function *function, const struct record *record);
/* Makes the fix unsafe if there is either kind. */
void doubt_wipes(struct draft *draft, const struct wipes *wipes);
