/* Finds the suppression comments in a file's text. */
#pragma once

#include "base/source.h"

struct lines {
    uint32_t first, last;
};

struct suppression {
    struct span span;    /* from "corolint:" to the end of the rule list */
    struct span comment; /* the whole comment if it is one line that holds only this, or else empty */
    bool is_for_file;
    bool is_malformed;
    bool follows_code;
    GStrv rules;         /* empty: every rule */
    struct lines covers; /* its own line, and down to the next code if it stands alone */
    struct lines branch; /* the innermost #if branch around it, or zeros */
};

typedef struct suppressions {
    GPtrArray *list;
    bool has_branches; /* include guards aside */
} Suppressions;

struct suppressions suppressions_find(const struct source *source);
void suppressions_clear(struct suppressions *suppressions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Suppressions, suppressions_clear)
