/*
 * Each configuration costs a parse. While the user types in a long file, the first one's findings are shown
 * at once, and the others follow in a pause.
 */
#pragma once

#include "lsp/document.h"

/* Whether a text with this full report is long and has other configurations. */
bool preview_pays(const struct report *full, const struct source *text);
/* Whether another configuration is unlikely to take back any of it. */
bool preview_may_be_shown(const struct report *preview);
/* Adds the findings of other configurations from the document's last report, unless an edit touched them. */
void preview_carry_over(struct report *preview, const struct document *document);
