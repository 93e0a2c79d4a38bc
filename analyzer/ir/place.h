/*
 * Places name the memory that expressions denote: a variable, then members, elements and pointer targets.
 * Equal places are one object. A local pointer that only ever points into one place stands for that place.
 */
#pragma once

#include "model/models.h"
#include "syntax/unit.h"

enum place_kind { PLACE_VARIABLE, PLACE_MEMBER, PLACE_ELEMENT, PLACE_TARGET };

#define ANY_OFFSET INT64_MIN

struct place {
    enum place_kind kind;
    const struct place *parent;
    const struct variable *root;
    const char *name; /* a member's */
    int64_t offset;   /* of an element or target: in bytes among scalars, or ANY_OFFSET; of a nameless member,
                         its bits */
    const struct type *type;
    uint32_t depth;
    uint32_t indirections;
    bool is_exact;    /* no offset on the way is unknown */
    bool is_in_frame; /* it dies when the function returns */
};

/* The places of one function. */
struct places;

struct places *places_new(struct arena *arena, struct function *function, const struct models *models);

const struct place *place_of_variable(struct places *places, const struct variable *variable);
/* These give NULL for an expression that denotes no known place, and for NULL. */
const struct place *place_of(struct places *places, const struct node *object);
const struct place *place_pointed_to(struct places *places, const struct node *pointer);
/* Whether the expression denotes memory: a variable, a member, an element or a pointer's target. */
bool denotes_object(const struct places *places, const struct node *node);
/* All extra arguments of a variadic function count as one parameter. NULL if there is no such parameter. */
const struct place *place_of_parameter(struct places *places, uint32_t index);
/* A global or static, which the function need not mention. `file` is NULL for one that all units share. */
const struct place *place_of_global(struct places *places, const char *name, const char *file);
/* `name` and `type` may be NULL; so may `parent`, and the result then is. */
const struct place *place_child(struct places *places, const struct place *parent, enum place_kind kind,
                                const char *name, int64_t offset, const struct type *type);
const struct place *place_target(struct places *places, const struct place *pointer, int64_t offset);
/* A neighbour in the same array. */
const struct place *place_shifted(struct places *places, const struct place *place, int64_t offset);
/* Whether it is an element of an array, or of what a pointer points into. */
bool place_is_indexed(const struct place *place);
/* The distance between two elements of that type, in the unit of `offset`. */
int64_t stride_of(const struct type *element);
bool is_alias(struct places *places, const struct variable *variable);

/* The outermost object around what a pointer points to, also where `container_of` leads to it. */
const struct place *place_allocation(struct places *places, const struct place *target);
const struct place *allocation_pointed_to(struct places *places, const struct node *pointer);

/* What lies in `to` where `place` lies in `from`. */
const struct place *place_transplant(struct places *places, const struct place *place,
                                     const struct place *from, const struct place *to);
/* A callee's `place`, which lies behind one of its pointers, for a caller whose pointer points to `target`.
 */
const struct place *place_rebase(struct places *places, const struct place *place,
                                 const struct place *target);

/* Whether the place, or an object that it lies in, has a type whose declaration is absent. */
bool place_is_in_stand_in(const struct place *place);

/* These are false if either place is NULL. A pointer's target is no part of the pointer. */
bool place_is_part_of(const struct place *part, const struct place *whole);
bool places_overlap(const struct place *a, const struct place *b);
/* Whether `place` is `base`, a part of it, or reached through a pointer in it. */
bool place_depends_on(const struct place *place, const struct place *base);

/* The outermost array or union around the place, or else the place. */
const struct place *place_aggregate(const struct place *place);
/* The last pointer that is followed on the way to the place, or NULL. */
const struct place *place_last_pointer(const struct place *place);
/* As users write it, such as job->items[]. */
char *place_text(const struct place *place, enum language language);

/* In C, a future has a member that points to its methods, and the address of that stands for the whole
 * struct. */
bool is_future_handle(const struct type *type);
const struct place *whole_future(const struct place *place);
