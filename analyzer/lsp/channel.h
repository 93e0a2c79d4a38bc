/* Messages from stdin and to stdout. */
#pragma once

#include "lsp/framing.h"
#include "lsp/message.h"

#include <stdbool.h>

struct channel {
    struct framer framer;
    GQueue inbox; /* struct message */
    bool is_closed;
};

struct channel channel_new(void);
void channel_clear(struct channel *channel);

/* Waits up to that long (-1: without end) for input, then moves all that has come to the inbox. */
void channel_receive(struct channel *channel, int milliseconds);

/* These take the result and the parameters, but not the id, which may be NULL. */
void channel_answer(struct channel *channel, json_t *id, json_t *result);
void channel_refuse(struct channel *channel, json_t *id, enum rpc_error code, const char *reason);
void channel_notify(struct channel *channel, const char *method, json_t *params);
