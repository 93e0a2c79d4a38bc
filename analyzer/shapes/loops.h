/* Loops as the user wrote them: loop statements, and labels that a goto leads back to. */
#pragma once

#include "ir/graph.h"

/* Makes a loop of each label that a goto leads back to across a suspension, so that it counts as `while`
 * does. */
void add_goto_loops(struct graph *graph);

/* False for the empty loop in a macro by which an assertion halts a small device. */
bool is_head_of_loop(const struct step *step);
bool is_within_loop(const struct step *step, const struct step *head);
