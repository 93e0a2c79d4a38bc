/* The fixes that rules offer. Each is safe only if all that it rests on was seen, and else says why not. */
#pragma once

#include "report/report.h"
#include "shapes/coroutine.h"

struct drafter;

/* It lives as long as the program. Unless `is_wanted`, offers only mark their findings as `may_have_fix`. */
struct drafter *drafter_new(struct program *program, struct report *report, bool is_wanted);

/* Moves the local into the state struct or, if there is none, makes it static. */
void offer_lasting_local(struct drafter *drafter, struct finding *finding, const struct coroutine *coroutine,
                         const struct variable *variable);

void offer_renumbering(struct drafter *drafter, struct finding *finding, const struct coroutine *coroutine);
/* For a suspension that is numbered by its line, and shares that with an `earlier` one. */
void offer_own_line(struct drafter *drafter, struct finding *finding, const struct function *function,
                    struct span call, struct span earlier);
void offer_braces(struct drafter *drafter, struct finding *finding, const struct function *function,
                  const struct node *control, struct span call);
/* For a statement of the prologue that is meant to run once. */
void offer_move_below_dispatch(struct drafter *drafter, struct finding *finding,
                               const struct coroutine *coroutine, const struct step *step);
/* For a local of the prologue: works its value out wherever it is read. */
void offer_inlining(struct drafter *drafter, struct finding *finding, const struct coroutine *coroutine,
                    const struct step *declaration);
/* Gives a macro or a call the state that another names. `wrong` and `right` are expressions that lead to the
 * two. */
void offer_other_state(struct drafter *drafter, struct finding *finding, const struct coroutine *coroutine,
                       const struct node *wrong, const struct node *right, const char *doubt);

void offer_child_drop(struct drafter *drafter, struct finding *finding, const struct coroutine *coroutine,
                      const struct point *point);
void offer_done(struct drafter *drafter, struct finding *finding, const struct coroutine *coroutine,
                struct function *function);
