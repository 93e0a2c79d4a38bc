/* Splits a file's code into its declarations and function definitions, without a parse. */
#pragma once

#include "lex/directives.h"

enum scope_kind { SCOPE_FILE, SCOPE_NAMESPACE, SCOPE_CLASS };

/* One declaration or definition. Namespaces and classes are looked into. */
struct passage {
    const struct span *words; /* of every branch of its conditionals but dead ones */
    guint count;
    guint body; /* the index of its opening brace, or `count` if it has none */
    enum scope_kind scope;
};

/* The passage lives until the visitor returns. */
typedef void passage_visitor(const struct passage *passage, void *data);

void visit_passages(const struct source *source, const struct directive_tree *tree, passage_visitor *visit,
                    void *data);

/* The first byte of a word, or NUL outside the passage. An index below zero has wrapped round, so is outside.
 */
char passage_byte(const struct passage *passage, guint index);
bool passage_word_is(const struct passage *passage, guint index, const char *text);
/* Whether a name or a bracket at `index` may begin a statement. */
bool passage_starts_statement(const struct passage *passage, guint index);
struct span passage_extent(const struct passage *passage);
/* What users call the function: `blink` in `void blink(void)` and in `PT_THREAD(blink(...))`. May be empty.
 */
struct span passage_name(const struct passage *passage);
/* Whether the function of that name stands in a class, or is named with one. */
bool passage_is_method(const struct passage *passage, struct span name);
/* Where a macro opens a function, its statements seem to stand outside any. */
bool passage_is_control_statement(const struct passage *passage);
