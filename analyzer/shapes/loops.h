/* Loops as the user wrote them: loop statements, and labels that a goto leads back to. */
#pragma once

#include "ir/graph.h"

/* False for the empty loop in a macro by which an assertion halts a small device. */
bool is_head_of_loop(const struct step *step);
bool is_within_loop(const struct step *step, const struct step *head);
