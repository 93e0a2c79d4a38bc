/* The coroutine libraries for which a stand-in header comes with the program, in analyzer/stand_ins. */
#pragma once

#include <stdbool.h>

/* Each list ends with NULL. */
struct library {
    const char *name;            /* for users */
    const char *stand_in;        /* the file's name in bundled_stand_ins_folder() */
    const char *const *includes; /* the headers that it stands for */
    const char *const *opening;  /* the macros that open a coroutine */
    const char *const *suspending;
    /* Suspending macros such as `yield` and `sem_wait`, which outside the library's coroutines are functions.
     */
    const char *const *suspending_words;
};

/* Ends with an entry that has no name. */
extern const struct library known_libraries[];

/* The macros of libraries that have no stand-in, and the names by which code polls or spawns a future. */
extern const char *const other_opening_macros[];
extern const char *const other_suspending_macros[];
extern const char *const executor_names[];

/* The library that an absent header belongs to, or NULL. Letter case and leading folders do not count. */
const struct library *library_of_include(const char *name);
/* The library with this opening or suspending macro, or NULL. Its suspending words do not count. */
const struct library *library_of_macro(const char *name);

bool is_library_opening_macro(const char *name);
bool is_library_suspending_macro(const char *name);
