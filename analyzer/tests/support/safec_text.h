/* Reads SafeC from a string, and writes trees as text that a test can compare. */
#pragma once

#include "front/safec/safec.h"

/* Reads `text` as main.sc in the current folder. `flags` may be NULL. */
struct unit *read_safec(const char *text, const char *const *flags);
struct unit *read_safec_file(const char *path);
/* Fails the test if there is no such definition. */
struct function *function_titled(const struct unit *unit, const char *title);
/* The function's first node of that kind. */
const struct node *first_node(struct function *function, enum node_kind kind);
void assert_no_problem(const struct unit *unit);

/* The texts below live as long as the unit. */
/* A block's statements, as in `(if a (call f 1) _)`; `_` is an absent child. */
const char *statements_text(struct unit *unit, const struct node *block);
/* Such as `*const Job` or `[]scalar`. */
const char *type_text(struct unit *unit, const struct type *type);
const char *text_at(struct unit *unit, struct span span);
