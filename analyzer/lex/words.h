/* Tokens less comments, for what a tree cannot tell: the inside of macros, and code that did not parse. */
#pragma once

#include "base/source.h"

/* Takes the next name, number, quoted literal or single sign off `rest`, passing over comments. */
bool next_word(struct span *rest, struct span *word);
/* The next word, or an empty span. */
struct span peek_word(struct span rest);
/* The text from `offset` to the end of the file. */
struct span text_from(const struct source *source, uint32_t offset);

bool word_is(struct span word, const char *text);
bool words_match(struct span a, struct span b);
bool word_is_name(struct span word);
bool has_word(struct span text, const char *wanted);

/* The name at `offset`, with the bracketed arguments that follow it, if any. */
struct span macro_call_at(const struct source *source, uint32_t offset);
/* The words of a span on one line, with comments and runs of white space as one space. */
char *words_text(struct span span);

/* Such as LED_PIN or __critical. */
bool looks_like_macro(const char *name);
