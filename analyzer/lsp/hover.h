/* Explains the findings at a place, and tells what is live at a suspension. */
#pragma once

#include "lsp/document.h"

/* A Hover, or NULL if there is nothing to say. The document's report must be up to date. */
json_t *hover_at(const struct document *document, uint32_t offset, bool in_markdown);
