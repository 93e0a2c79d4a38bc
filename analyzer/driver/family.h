/*
 * A struct's family: the types that hold it, and the objects of all of these, found by name in the text of
 * the project. Names are not resolved, so a namesake counts too. That can only make a fix unsafe.
 */
#pragma once

#include "driver/brackets.h"

/* What a type's name or an object's name stands for. */
struct relative {
    const struct holder *holder;
    bool is_pointer, is_type, is_in_frame;
    bool is_tag; /* in C it needs its `struct` */
};

/* The struct itself, or a struct or array that holds it. */
struct holder {
    const struct holder *inner; /* NULL for the struct itself */
    uint64_t positions;         /* a bit for each member that holds it; the last bit stands for the rest */
    const struct word *brace;   /* NULL for an array */
    struct relative self;       /* what `this` is in its methods */
};

struct family {
    struct arena *arena;
    const GPtrArray *sources; /* of the whole project */
    GHashTable *words;        /* source -> its words, and a name -> its macro; shared between families */
    bool has_fixed_home;      /* the coroutine lies beside it, so no include path can choose another */
    const struct word *brace; /* of the struct; NULL if it is not where it was said to be */
    GPtrArray *files;         /* struct bracketed: each that names a member of the family */
    GPtrArray *names;         /* of its types and objects, each once */
    GPtrArray *types;         /* those of its types */
    GHashTable *meanings; /* a name -> a scope -> relative. A scope is a routine, NULL for the file, `holders`
                             for members, or the family for types */
    GHashTable *holders;  /* by brace */
    const char *doubt;    /* the first reason why the struct's layout may matter, or NULL */
};

/* `family` must have its first four fields. */
void family_find(struct family *family, const struct source *home, uint32_t brace);
const struct bracketed *words_of(struct family *family, const struct source *source);
/* NULL for a word that is none of the family. */
const struct relative *relative_at(const struct family *family, const struct word *word);
/* The name in a definition of the macro, or NULL. */
const struct word *definition_of_macro(struct family *family, const char *name);
/* The type whose method has that name, if it is of the family; else NULL. */
const struct relative *owner_of(const struct family *family, const struct word *routine);
/* Such as "a.c:3 packs the struct". */
const char *reason_at(struct arena *arena, const struct word *word, const char *deed);
void family_doubt(struct family *family, const struct word *word, const char *deed);
