/* The rules' records as text to read. */
#pragma once

#include "rules/rule.h"

/* For a terminal. */
char *rule_explanation(const struct rule *rule);
char *rule_list(void);

/* Markdown: the page ID.md, and the README.md that links to each. */
char *rule_page(const struct rule *rule);
char *rule_index_page(void);
