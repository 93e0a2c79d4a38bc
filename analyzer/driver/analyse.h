/* Finds the coroutines of a unit and runs the rules on them. */
#pragma once

#include "report/report.h"
#include "syntax/unit.h"

#include <stdio.h>

struct analysis_options {
    const char *const *models; /* the config's, as lines for model/models.h; may be NULL */
    /* Rules that are off by default run only if named here. All others always run, and the caller filters. */
    const char *const *optional_rules;
    bool with_fixes;
    bool with_suspensions;
    bool first_configuration_only; /* a preview, which says nothing of what that leaves out */
    struct solver *solver;         /* the way to callees in other files; may be NULL */
};

/* Adds the unit's coroutines, findings and unread code to the report, unsorted. */
void analyse_unit(struct unit *unit, const struct analysis_options *options, struct report *report);

enum diagram_format { DIAGRAM_GRAPHVIZ, DIAGRAM_MERMAID };

/* Draws each coroutine's states, its suspensions and what is live over them. */
void draw_unit(struct unit *unit, const struct analysis_options *options, enum diagram_format format,
               GString *out);
