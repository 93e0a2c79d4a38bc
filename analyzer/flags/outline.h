/* What the raw text of a file tells about its includes, its macros and its code. No #if is evaluated. */
#pragma once

#include "base/arena.h"
#include "base/source.h"

struct inclusion {
    const char *name;
    bool is_quoted;
    bool is_optional;    /* `#ifdef NAME`, then `#include NAME`: the name is that macro's */
    bool is_conditional; /* under an #if that is no include guard */
};

struct macro_outline {
    const char *name;
    const char **words; /* the names in its definition */
    const char *header; /* the one that it names, if it is meant for an #include */
};

/* Each adds to a list: struct inclusion, struct macro_outline, and strings. */
void outline_inclusions(struct arena *arena, const struct source *source, GPtrArray *inclusions);
void outline_macros(struct arena *arena, const struct source *source, GPtrArray *macros);
/*
 * The distinct names in the code, less `switch` and `case` where they form an ordinary switch.
 * A name that is called is listed again, with a bracket after it.
 */
void outline_names(struct arena *arena, const struct source *source, GPtrArray *names);
