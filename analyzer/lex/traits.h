/* What the bare words of a macro or a function tell about its part in a coroutine. */
#pragma once

#include "lex/passages.h"

enum trait {
    /* Hints. They err on the side of yes, and decide which files are parsed. */
    TRAIT_MAY_DISPATCH = 1 << 0, /* it may jump to a resume label */
    TRAIT_MAY_LABEL = 1 << 1,    /* it may make a resume label */
    TRAIT_MAY_DRIVE = 1 << 2,    /* it may poll, run or spawn a coroutine */
    TRAIT_HAS_SWITCH = 1 << 3,
    /* Evidence. It errs on the side of no, and decides whether unread code fails a run. */
    TRAIT_OPENS = 1 << 4,
    TRAIT_SUSPENDS = 1 << 5,
    TRAIT_IS_COMMON_WORD = 1 << 6, /* such as `yield` and `fork`, which are more often functions */
    /* A macro with both may put the name of an opening macro together. */
    TRAIT_PASTES = 1 << 7,
    TRAIT_IS_PIECE = 1 << 8, /* of such a name, as `PT_` and `_BEGIN` are */

    TRAITS_OF_EVIDENCE = TRAIT_OPENS | TRAIT_SUSPENDS,
    TRAITS_OF_OPENER = TRAIT_OPENS | TRAIT_MAY_DISPATCH,
    TRAITS_OF_SUSPENDER = TRAIT_SUSPENDS | TRAIT_MAY_LABEL,
};

/* Neither looks into the macros that the words name. */
unsigned traits_of_macro(const struct passage *body);
/* `own_label` (may be NULL) is set to the first resume label that is written by hand. */
unsigned traits_of_code(const struct passage *code, struct span *own_label);

/* Fills `words` with those of a macro's body, and gives them as a passage. */
struct passage macro_passage(struct span body, GArray *words);
/* Adds what follows once a macro has the traits of all that it names. */
unsigned traits_completed(unsigned traits);
/* Whether code with these traits, its macros' included, needs a parse. */
bool traits_need_parse(unsigned traits);
