/* What a rule is given, and how it reports. */
#pragma once

#include "analysis/effects.h"
#include "base/each.h"
#include "rules/rule.h"
#include "shapes/coroutine.h"

struct lint {
    struct program *program;
    struct report *report;
    const struct rule *rule;
    const struct function *function;
    struct drafter *drafter; /* for refactor/offer.h */

    GHashTable *explained; /* the unit's problems that a finding stands for */
    GHashTable *reported;
    struct report *repeats; /* takes the findings that were already made, as by a macro with two points */
};

/* The message goes on from the subject, which it opens with in quotes. */
struct finding *lint_report(struct lint *lint, struct span span, const char *subject, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void lint_note(struct lint *lint, struct finding *finding, struct span span, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* Names a member of the subject that is at fault, so that a baseline does not excuse another. */
void lint_add_part(struct lint *lint, struct finding *finding, const char *part);
void lint_help(struct lint *lint, struct finding *finding, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Lets the finding stand for a compiler error. */
void lint_explain(struct lint *lint, struct finding *finding, const struct problem *problem);

void note_suspension(struct lint *lint, struct finding *finding, const struct point *point);
/* A note for each call on the way. `deed` says what the last one does, such as "blocks". */
void note_calls(struct lint *lint, struct finding *finding, const struct witness *witness, const char *deed);
void note_witness(struct lint *lint, struct finding *finding, const struct witness *witness,
                  const char *message);

/* Names in the user's words. What a macro's body spells goes by the name of that macro. */
const char *typed_text(struct lint *lint, struct span span);
const char *first_word(struct lint *lint, struct span span);
const char *place_name(struct lint *lint, const struct place *place);
const char *point_name(struct lint *lint, const struct point *point);
/* The first word of a statement, so that a finding does not mark the whole of a loop. */
struct span head_of(const struct node *statement);
