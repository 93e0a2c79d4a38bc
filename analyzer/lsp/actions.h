/* Code actions: each fix, all fixes, and suppression. */
#pragma once

#include "lsp/workspace.h"

#define FIX_ALL_KIND "source.fixAll.corolint"

struct action_request {
    struct workspace *workspace;
    const struct document *document; /* its report must be up to date */
    bool with_versions;
    bool resolves_edits; /* the editor asks for an edit once its action is chosen */
};

/* The CodeActions for the lines of `span`, of the kinds in the array `only`, or of any if that is NULL. */
json_t *actions_at(const struct action_request *request, struct span span, json_t *only);

/* The WorkspaceEdit that makes every safe fix of the document. It may hold no change. */
json_t *fix_all_edit(const struct action_request *request);
