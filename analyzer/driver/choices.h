/*
 * Alternatives under #if, as one for each board, of which every real build takes one. A configuration that
 * takes none lacks code, so its findings stand only if taking one does not cure them.
 */
#pragma once

#include "report/report.h"
#include "syntax/unit.h"

typedef struct choices Choices;

struct choices *choices_new(const struct source *source);
void choices_free(struct choices *choices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Choices, choices_free)

/* The same for one fault in every configuration. */
char *finding_key(const struct finding *finding);

/* Takes note of one configuration's results. `is_real` if a compilation database has it. */
void choices_note(struct choices *choices, const struct unit *unit, const struct report *report,
                  bool is_real);
/* Whether any finding so far lies in a function with a choice that was not made. */
bool choices_are_open(const struct choices *choices);
/* Whether the report lacks such a finding. */
bool choices_may_be_settled_by(const struct choices *choices, const struct report *report);
void choices_drop_cured(const struct choices *choices, struct report *report);
