/* The tokenizer for C, C++ and their kin. It expands nothing, and gives each sign as a token of its own. */
#pragma once

#include "base/source.h"

enum raw_kind { RAW_NAME, RAW_NUMBER, RAW_LITERAL, RAW_SIGN, RAW_COMMENT };

struct raw_token {
    struct span span;
    enum raw_kind kind;
    uint32_t line_breaks; /* since the token before. One after a backslash does not count */
};

/* Takes the next token off `rest`. A quote that is never closed ends with its line, a comment with the text.
 */
bool next_raw_token(struct span *rest, struct raw_token *token);

bool is_name_byte(char byte);
/* Where a block comment that is never closed begins, or an empty span. */
struct span open_comment_of(const struct source *source);
