/* What the rules about values that cross a suspension share. */
#pragma once

#include "analysis/lost_values.h"
#include "rules/lint.h"

/* Notes the write, the suspension and the read. `harm` ends the last note. */
void note_loss(struct lint *lint, struct finding *finding, const struct variable *variable,
               const struct lost_value *value, const char *harm);
