/*
 * Places name the memory that expressions denote: a variable, then members, elements and pointer targets.
 * Equal places are one object. A local pointer that only ever points into one place stands for that place.
 */
#pragma once

#include "syntax/unit.h"

enum place_kind { PLACE_VARIABLE, PLACE_MEMBER, PLACE_ELEMENT, PLACE_TARGET };

#define ANY_OFFSET INT64_MIN

struct place {
    enum place_kind kind;
    const struct place *parent;
    const struct variable *root;
    const char *name; /* a member's */
    int64_t offset;   /* of an element or target: in bytes among scalars, or ANY_OFFSET */
    const struct type *type;
    uint32_t depth;
    uint32_t indirections;
    bool is_exact;    /* no offset on the way is unknown */
    bool is_in_frame; /* it dies when the function returns */
};

/* The places of one function. */
struct places;

struct places *places_new(struct arena *arena, struct function *function);

const struct place *place_of_variable(struct places *places, const struct variable *variable);
/* These give NULL for an expression that denotes no known place, and for NULL. */
const struct place *place_of(struct places *places, const struct node *object);
const struct place *place_pointed_to(struct places *places, const struct node *pointer);
const struct place *place_member(struct places *places, const struct place *record,
                                 const struct field *field);
const struct place *place_target(struct places *places, const struct place *pointer, int64_t offset);
bool is_alias(struct places *places, const struct variable *variable);

/* A callee's `place`, which lies behind one of its pointers, for a caller whose pointer points to `target`.
 */
const struct place *place_rebase(struct places *places, const struct place *place,
                                 const struct place *target);

/* These are false if either place is NULL. A pointer's target is no part of the pointer. */
bool place_is_part_of(const struct place *part, const struct place *whole);
bool places_overlap(const struct place *a, const struct place *b);
/* Whether `place` is `base`, a part of it, or reached through a pointer in it. */
bool place_depends_on(const struct place *place, const struct place *base);

/* The place, or the array or union around it: the unit in which values are tracked. */
const struct place *place_cell(const struct place *place);
/* As users write it, such as job->items[]. */
char *place_text(const struct place *place, enum language language);
