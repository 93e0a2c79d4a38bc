/* A child process that does the server's slow work, one task at a time, and can be killed at any moment. */
#pragma once

#include "lsp/lsp.h"

#include <sys/types.h>

struct backend {
    pid_t pid; /* 0 while there is no process */
    int socket;
};

/* Hands over a task of lsp/tasks.h, and starts the process if need be. False if the system gives none. */
bool backend_submit(struct backend *backend, const struct lsp_options *options, GVariant *task);
/* The result, once the socket is readable. NULL if the process has died. */
GVariant *backend_collect(struct backend *backend);
void backend_stop(struct backend *backend);
