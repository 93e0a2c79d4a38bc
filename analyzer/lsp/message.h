/* Reads the body of a message as JSON-RPC. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

enum rpc_error {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CANCELLED = -32800,
    RPC_CONTENT_MODIFIED = -32801,
};

enum message_kind { MESSAGE_REQUEST, MESSAGE_NOTIFICATION, MESSAGE_RESPONSE, MESSAGE_FAULTY };

typedef struct message {
    enum message_kind kind;
    json_t *whole; /* owns the next three, each of which may be NULL */
    json_t *id;
    const char *method;
    json_t *params;
    enum rpc_error fault;
    char *complaint;
} Message;

struct message *message_parse(const char *body, size_t length);
/* Stands for bytes that were no message at all. */
struct message *message_unreadable(const char *complaint);
void message_free(struct message *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Message, message_free)

/* Follows keys separated by dots. NULL if any is missing. */
json_t *json_at(json_t *value, const char *keys);
