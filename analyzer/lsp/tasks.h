/*
 * The work that the server hands to a backend. A task carries all the open documents, so any backend can take
 * it, and one that is killed loses nothing but its warmth.
 */
#pragma once

#include "driver/wire.h"
#include "lsp/actions.h"

enum task_kind {
    TASK_CHECK,   /* gives TASK_CHECK_RESULT */
    TASK_PREVIEW, /* likewise, for the first configuration alone */
    TASK_ACTIONS, /* gives the result of textDocument/codeAction, as JSON text */
    TASK_RESOLVE, /* likewise for codeAction/resolve */
    TASK_LOOK,    /* gives the ids ("au") of the documents whose reports the disk has outdated */
};

/* The report, its dependencies, and whether the check failed. */
#define TASK_CHECK_RESULT "(" WIRE_REPORT_TYPE "ayb)"

struct task {
    enum task_kind kind;
    const struct document *document; /* NULL for a look */
    json_t *params;                  /* of the request; NULL without one */
    unsigned form;                   /* enum action_form */
    guint disk_changes;              /* how many the server has seen */
};

GVariant *task_pack(const struct task *task, const struct workspace *workspace);

/* What a backend keeps between tasks. It lives as long as the process. */
struct performer;

struct performer *performer_new(const struct lsp_options *options);
/* Gives a floating reference. */
GVariant *task_perform(struct performer *performer, GVariant *packed);
