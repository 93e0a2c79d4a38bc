/* Judges names by the platform that they speak of: a folder of a port, or the macro that picks one. */
#pragma once

#include <glib.h>

/* The words of a path or a macro's name, in lower case: arch/CC2538-dk gives arch, cc2538 and dk. */
GStrv name_words(const char *name);
/* How many of `words` are among `others`. A word with a digit may also begin the other: nrf52 and nrf52dk. */
int words_in_common(char *const *words, char *const *others);

enum preference {
    PREFER_OTHERS, /* another system, or a test's stand-in */
    PREFER_NONE,
    PREFER_GENERIC,
    PREFER_HOST,
};

enum preference host_preference(char *const *words);
