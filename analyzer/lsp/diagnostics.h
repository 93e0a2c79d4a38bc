/* Shows reports in the editor. */
#pragma once

#include "lsp/channel.h"
#include "lsp/workspace.h"

/* The finding as a Diagnostic, or NULL if its file cannot be read. */
json_t *diagnostic_of(const struct workspace *workspace, const struct document *document,
                      const struct finding *finding);

/* Sends the document's report, in place of its last one. Findings in a header go to that header. */
void diagnostics_publish(struct channel *channel, const struct workspace *workspace,
                         struct document *document, bool only_if_changed);

/* Takes back all that was sent for a document that is no longer in the workspace. */
void diagnostics_withdraw(struct channel *channel, const struct workspace *workspace,
                          const struct document *closed);
