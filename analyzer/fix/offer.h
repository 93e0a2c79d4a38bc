/* The fixes that rules offer. Each does nothing unless fixes are wanted and it is sure of the result. */
#pragma once

#include "rules/lint.h"

/* Moves the local into the state struct or, if there is none, makes it static. */
void offer_lasting_local(struct lint *lint, struct finding *finding, const struct coroutine *coroutine,
                         const struct variable *variable);

void offer_renumbering(struct lint *lint, struct finding *finding, const struct coroutine *coroutine);
/* For a suspension that is numbered by its line, and shares that with an `earlier` one. */
void offer_own_line(struct lint *lint, struct finding *finding, struct span call, struct span earlier);
void offer_braces(struct lint *lint, struct finding *finding, const struct node *control, struct span call);

void offer_child_drop(struct lint *lint, struct finding *finding, const struct coroutine *coroutine,
                      const struct point *point);
void offer_done(struct lint *lint, struct finding *finding, const struct coroutine *coroutine,
                struct function *function);
