/*
 * What each macro stands for in one file and its headers, and so which branches are on, worked out from their
 * directives. It can say what other settings would do without a parse. A parse has the last word.
 */
#pragma once

#include "lex/condition.h"

/* A macro's value as a flag gives it. */
struct setting {
    const char *name;
    const char *value; /* NULL: it is not defined */
    bool is_forced;    /* it wins over the #define and #undef lines of the project */
    bool is_opaque;    /* `name` is the text of a term, which no flag can set; `value` is "0" or "1" */
};

/* A #define or an #undef. */
struct definition_line {
    const struct directive *line;
    const struct term *value; /* NULL for an #undef */
};

struct macro_sources {
    /* The trees of those files of the parse that define or undefine the name, in the order of inclusion. */
    GPtrArray *(*trees_for)(const char *name, void *data);
    /* The value of a macro that the compiler or a header outside the project defines, or NULL. */
    const char *(*outside_value)(const char *name, void *data);
    void *data;
};

struct macro_values {
    struct arena *arena;
    struct macro_sources sources;
    GArray *settings;     /* struct setting; the last for a name counts */
    GPtrArray *consulted; /* gains the name of each macro that is looked at, unless it is NULL */
    bool used_opaque;     /* set when an opaque setting decides something */
    unsigned steps_left;  /* at 0, every answer is false */
    GHashTable *definitions, *conditions, *pending;
};

struct macro_values *macro_values_new(struct arena *arena, struct macro_sources sources);
/* After the sources have changed. */
void macro_values_forget(struct macro_values *values);

/* Adds the setting of a -D or -U. Any other flag is passed over. */
void macro_values_add_flag(struct macro_values *values, const char *flag);
const struct setting *setting_named(const struct macro_values *values, const char *name);
/* struct definition_line, in order. */
const GPtrArray *definitions_named(struct macro_values *values, const char *name);
/* NULL for an #else. */
const struct term *branch_condition(struct macro_values *values, const struct branch *branch);
/* The name under which an opaque setting replaces this term, which holds no `!`, `&&` or `||` at its top. */
const char *opaque_name_of(struct macro_values *values, const struct term *term);

/* `where` is the directive that holds the term: later lines of its file do not count. */
int64_t value_of_term(struct macro_values *values, const struct term *term, struct span where);
/* `branch` may be NULL, for what stands outside all. */
bool branch_is_on(struct macro_values *values, const struct branch *branch);
