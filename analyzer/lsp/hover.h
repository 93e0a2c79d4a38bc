/* Explains the findings at a place, and tells what is live at a suspension. */
#pragma once

#include "lsp/document.h"

/* A Hover, or NULL if there is nothing to say. It speaks from the last report, and waits for no newer one. */
json_t *hover_at(const struct document *document, uint32_t offset, bool in_markdown);
