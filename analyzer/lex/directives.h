/* A file's preprocessor directives, read from its text without evaluating them. */
#pragma once

#include "base/arena.h"
#include "lex/tokens.h"

struct directive {
    struct span whole; /* from # to its last word */
    struct span name;  /* include, if, define... */
    struct span rest;
    const struct branch *branch; /* the innermost one around it; set by directive_tree_of() alone */
};

/* What one #if, #elif or #else governs. */
struct branch {
    struct directive opening;
    struct span body;
    const struct branch *parent;
    const struct branch *previous; /* the alternative before an #elif or #else */
    bool is_include_guard;
    bool is_dead; /* under `#if 0`, or after `#if 1` */
};

/* Both lists are in the order of the text. */
struct directive_tree {
    GPtrArray *branches;
    GPtrArray *directives; /* all but the conditional ones */
};

const struct directive_tree *directive_tree_of(struct arena *arena, const struct source *source);
/* The innermost branch around an offset, include guards aside, or NULL. */
const struct branch *branch_at(const struct directive_tree *tree, uint32_t offset);
/* The branch itself, or the nearest around it that is no include guard, or NULL. */
const struct branch *real_branch(const struct branch *branch);

/* Whether it is the #else after two alternatives or more. */
bool branch_ends_choice(const struct branch *branch);

/* Takes the next directive off `text`, which must begin at the start or the end of a line. */
bool next_directive(struct span *text, struct directive *directive);
/* Reads the directive whose `hash` was just taken off `text`, and takes off its rest. */
struct directive take_directive(struct span *text, struct span hash);
/* Like next_word(), but passes over directives. */
bool next_code_word(struct span *text, struct span *word);

bool directive_opens_block(const struct directive *directive);
/* An #elif of any kind, or an #else. */
bool directive_continues_block(const struct directive *directive);
/* Whether its condition is this one word, perhaps in brackets. */
bool directive_tests_constant(const struct directive *directive, const char *constant);
bool directive_includes(const struct directive *directive);
/* The header that `rest` begins with, as "name" or <name>, or NULL. */
char *header_name_in(struct span rest, bool *is_quoted);

/* The parts of a #define. */
struct macro_definition {
    struct span name;
    struct span parameters; /* with their brackets; empty if it takes none */
    struct span body;
};

/* `text` begins at the macro's name. */
struct macro_definition macro_definition_in(struct span text);
