/* Changes to files, as the editor takes them. */
#pragma once

#include "driver/change.h"
#include "lsp/workspace.h"

/* A WorkspaceEdit for struct changes. With versions, the editor refuses it once the text has moved on. */
json_t *workspace_edit(const struct workspace *workspace, const struct document *document,
                       const GPtrArray *changes, bool with_versions);

/* Adds a comment that silences the rule, at that line or else, with line 0, in the whole file. */
struct change *suppression_change(const struct source *source, const char *rule, uint32_t line);
