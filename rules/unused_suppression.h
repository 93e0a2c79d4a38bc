/* This rule judges comments against the other rules' findings, so driver/suppress.c runs it last. */
#pragma once

#include "rules/rule.h"
#include "rules/suppression_comments.h"

extern const struct rule rule_unused_suppression;

/* `id` is the name in the comment's list that silences nothing, or NULL if it has no list. */
void report_unused_suppression(struct report *report, const struct suppression *suppression, const char *id);
void report_malformed_suppression(struct report *report, const struct suppression *suppression);
