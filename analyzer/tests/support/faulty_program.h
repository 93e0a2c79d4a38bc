/* Writes C programs of random faulty coroutines, which print what they compute. */
#pragma once

#include <glib.h>

enum flavour {
    FLAVOUR_OWN_STRUCT,     /* a switch library, with the state in the user's struct */
    FLAVOUR_LIBRARY_STRUCT, /* the same with no struct of the user's */
    FLAVOUR_REFERENCE,      /* the reference header, with wrong numbers and a faulty drop() */
    FLAVOUR_COUNT,
};

/* The header "harness.h" that the programs include. With STRAIGHT defined, nothing in them suspends. */
extern const char faulty_program_harness[];

char *faulty_program(GRand *random, enum flavour flavour, int coroutine_count);
