/* Changes to a case that keep its meaning, and the number of each of its lines. */
#pragma once

#include "driver/brackets.h"

struct rewriting {
    struct arena *arena;
    GRand *random;
    const struct bracketed *file;
    GHashTable *shared_names; /* all that headers spell, as strings of the arena */
    GArray *edits;            /* struct edit */
    GArray *other_edits;      /* what makes a second source file of the same text; empty for none */
    const char *name;         /* of the file in `result` */
    const char *result;       /* a line "FILE:LINE: ..." for all that is reported before the change */
    unsigned serial;          /* for names that no other case has */
};

typedef void rewrite(struct rewriting *rewriting);

/* Gives the file's own locals, parameters and functions misleading names. */
rewrite rename_things;
/* Puts misleading comments between words, and in place of those that are there. */
rewrite edit_comments;
/* Puts a helper between functions and their callers. C only. */
rewrite extract_helpers;
/* Moves helpers to a second file. C only. */
rewrite move_helpers;

char *edited_text(const struct source *source, GArray *edits);
