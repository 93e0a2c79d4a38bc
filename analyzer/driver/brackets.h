/* A file's words with their brackets paired, for questions about code that is not compiled in this run. */
#pragma once

#include "refactor/text.h"

/* All lie in one array, between empty words, so that a few steps to either side are always allowed. */
struct word {
    struct span span;
    const char *name;           /* NULL unless it is one; equal names are one string of the arena */
    struct word *partner;       /* of a bracket; NULL if it has none */
    const struct word *open;    /* the innermost bracket around it, or else a word that is none */
    const struct word *routine; /* the name of the function or macro that it is part of, or NULL */
    bool is_packed;             /* a #pragma pack is in force */
};

/* Of the directives only the macros' definitions are kept, and they come last. */
struct bracketed {
    const struct source *source;
    const struct word *words;
    guint count;
    GHashTable *by_name;
};

const struct bracketed *bracketed_new(struct arena *arena, const struct source *source);
/* `name` must be the arena's own string. */
const GPtrArray *words_named(const struct bracketed *file, const char *name);
/* The last word that begins at or before the offset, outside the macros' definitions. */
const struct word *word_at(const struct bracketed *file, uint32_t offset);

/* `choices` are separated by spaces. */
bool is(const struct word *word, const char *choices);
bool is_name(const struct word *word);
/* The next word outside the brackets that this one may open. */
const struct word *past(const struct word *word);
/* The `,`, `;` or closing bracket that ends the expression or declarator. */
const struct word *end_of_item(const struct word *word);
const struct word *start_of_statement(const struct word *word);
/* Whether `.` or `->` stands before it. */
bool is_selected(const struct word *word);
/* Whether a type stands before it. */
bool is_declared(const struct word *word);
/* Whether the word holds `part`, in capitals or not. */
bool spells(const struct word *word, const char *part);
