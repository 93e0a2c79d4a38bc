/* What a fix needs to know about the text around its edits: words, lines, directives and style. */
#pragma once

#include "base/arena.h"
#include "lex/words.h"

#define FOR_EACH_WORD(word, text) \
    for (struct span word##_rest = (text), word = {0}; next_word(&word##_rest, &word);)

struct span span_between(struct span left, struct span right);
struct span start_of(struct span span);
struct span end_of(struct span span);
const char *text_of(struct arena *arena, struct span span);

struct span word_after(struct span span);
/* Comments can only be told from the front, so the search starts at the beginning of `around`. */
struct span word_before(struct span around, struct span span);
/* `choices` are separated by spaces. */
bool word_is_among(struct span word, const char *choices);

/* 1 for an opening bracket of any shape, -1 for a closing one, else 0. */
int bracket_step(struct span word);
/* The first of `signs` outside brackets, or the bracket that closes around `text`; empty if there is neither.
 */
struct span find_sign(struct span text, const char *signs);
/* From the first word to the last. */
struct span trimmed(struct span text);
/* With the `;` that follows it, if it does not end in one. */
struct span with_semicolon(struct span statement);
bool is_blank(struct span text);
bool has_comment(struct span text);

struct span line_of(struct span span);
struct span indentation_of(struct span span);
bool starts_line(struct span span);
/* The blanks and comments from the span to the end of its line; empty, with no source, if code follows. */
struct span line_tail(struct span span);
bool on_same_line(struct span a, struct span b);

bool is_in_directive(struct span word);
/* Whether the text begins and ends in the same branch of every #if. */
bool stays_in_branch(struct span text);

/* One level of indentation, as the code in `around` or else its file has it. */
const char *indent_unit(struct arena *arena, struct span around);
/* Whether `if` and the loops have their `{` on a line of its own there. */
bool puts_braces_below(struct span around);
