/* A file's preprocessor directives, read from its raw text without evaluating them. */
#pragma once

#include "base/source.h"

struct directive {
    struct span whole; /* from # to the end of its last line */
    struct span name;  /* include, if, define... */
    struct span rest;
};

/* Takes the next directive off `text`, which must begin at the start or the end of a line. */
bool next_directive(struct span *text, struct directive *directive);
/* Like next_word(), but passes over directives. */
bool next_code_word(struct span *text, struct span *word);

bool directive_opens_block(const struct directive *directive);
/* The header that `rest` begins with, as "name" or <name>, or NULL. */
char *header_name_in(struct span rest, bool *is_quoted);
