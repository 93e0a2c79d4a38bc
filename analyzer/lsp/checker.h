/* Checks a text as the command would, with a worker that stays warm. It blocks, so only a backend uses it. */
#pragma once

#include "driver/run.h"
#include "lsp/lsp.h"

struct checker {
    const struct lsp_options *options;
    struct runner *runner; /* NULL until it is needed, or while the database of -p cannot be read */
};

/* The next check reads all from the disk anew. */
void checker_forget_disk(struct checker *checker);

struct check_basis {
    GBytes *dependencies; /* may be NULL */
    bool has_failed;      /* a config, baseline or database is at fault, and its repair may be anywhere */
};

/* What the user is to see for these texts. A failure comes as unread code. `basis` may be NULL. */
struct report *checker_check(struct checker *checker, const char *path, GHashTable *overlays, bool is_preview,
                             struct check_basis *basis);
