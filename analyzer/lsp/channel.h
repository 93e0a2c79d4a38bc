/* Messages from stdin and to stdout. */
#pragma once

#include "lsp/framing.h"
#include "lsp/message.h"

#include <stdbool.h>

struct channel {
    struct framer framer;
    GQueue inbox; /* struct message */
    bool is_closed;
    json_int_t requests_sent;
};

struct channel channel_new(void);
void channel_clear(struct channel *channel);

/* Moves all that has come to the inbox, without waiting. */
void channel_receive(struct channel *channel);

/* These take the result and the parameters, but not the id, which may be NULL. */
void channel_answer(struct channel *channel, json_t *id, json_t *result);
void channel_refuse(struct channel *channel, json_t *id, enum rpc_error code, const char *reason);
void channel_notify(struct channel *channel, const char *method, json_t *params);
/* A request to the editor, whose response is passed over. */
void channel_ask(struct channel *channel, const char *method, json_t *params);
