/* The words without which no rule has anything to say about a file. */
#pragma once

#include <stdbool.h>

/* `word` is a name, followed by a bracket if it is called. */
bool c_word_is_telling(const char *word);
