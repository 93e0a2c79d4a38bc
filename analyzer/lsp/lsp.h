/* The language server. */
#pragma once

#include "driver/config.h"

struct lsp_options {
    const char *const *databases; /* -p; may be NULL */
    struct overrides overrides;
    bool verbose;
};

/* Serves one editor over stdin and stdout. Gives the exit code that the protocol asks for. */
int lsp_serve(const struct lsp_options *options);
