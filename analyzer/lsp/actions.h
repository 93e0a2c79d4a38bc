/* Code actions: each fix, all fixes, and suppression. */
#pragma once

#include "lsp/checker.h"
#include "lsp/workspace.h"

#define FIX_ALL_KIND "source.fixAll.corolint"
/* For an editor that takes only Commands. Its one argument is a WorkspaceEdit. */
#define APPLY_COMMAND "corolint.applyEdit"

/* What the editor has declared that it takes, as bits. */
enum action_form {
    FORM_LITERALS = 1U << 0, /* CodeActions, and not only Commands */
    FORM_PREFERRED = 1U << 1,
    FORM_VERSIONED_EDITS = 1U << 2,
    FORM_LATE_EDITS = 1U << 3, /* it asks for an edit once its action is chosen */
};

struct action_request {
    const struct workspace *workspace;
    struct checker *checker;
    const struct document *document; /* its report must be up to date */
    unsigned form;
};

/* The result of textDocument/codeAction. */
json_t *actions_for(const struct action_request *request, json_t *params);

/* The action "fix all" with its WorkspaceEdit, which may hold no change. */
json_t *resolved_action(const struct action_request *request, json_t *action);
