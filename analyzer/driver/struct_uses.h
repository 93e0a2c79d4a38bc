/* What the text of a project does with a struct, as far as a fix may disturb it. */
#pragma once

#include "driver/family.h"

struct struct_uses {
    struct family family; /* its doubt says why the struct cannot grow */
    GHashTable *wipers; /* the name of a routine that can clear or free the struct -> the word that does it */
    GHashTable *members;   /* a name -> the list of words that select it */
    GPtrArray *parameters; /* through which functions are given the struct */
    GHashTable *inlets;    /* a function's name -> a bit for each of those */
};

/* The family must have been found. */
void find_struct_uses(struct struct_uses *uses);
