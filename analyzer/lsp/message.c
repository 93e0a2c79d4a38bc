#include "lsp/message.h"

#include <stdbool.h>

enum { ESCAPE_LENGTH = sizeof "\\uD800" - 1 };

static bool is_surrogate_escape(const char *at, const char *second_digits)
{
    return g_str_has_prefix(at, "\\u") && g_ascii_tolower(at[2]) == 'd' && at[3] &&
           strchr(second_digits, g_ascii_tolower(at[3])) && g_ascii_isxdigit(at[4]) &&
           g_ascii_isxdigit(at[5]);
}

/*
 * Editors send what their buffers hold, half surrogate pairs and Latin-1 included. To refuse such an edit
 * would leave every later one misplaced, so each such character becomes U+FFFD.
 */
static char *mend_text(const char *body, size_t length)
{
    static const char high[] = "89ab", low[] = "cdef", replacement[ESCAPE_LENGTH] = "\\uFFFD";
    char *text = g_utf8_make_valid(body, (gssize)length);
    for (char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2) {
        if (is_surrogate_escape(at, high) && is_surrogate_escape(at + ESCAPE_LENGTH, low))
            at += ESCAPE_LENGTH;
        else if (is_surrogate_escape(at, high) || is_surrogate_escape(at, low))
            memcpy(at, replacement, sizeof replacement);
    }
    return text;
}

static struct message *find_fault(struct message *message, enum rpc_error fault, const char *complaint)
{
    message->kind = MESSAGE_FAULTY;
    message->fault = fault;
    message->complaint = g_strdup(complaint);
    return message;
}

struct message *message_unreadable(const char *complaint)
{
    return find_fault(g_new0(struct message, 1), RPC_PARSE_ERROR, complaint);
}

static struct message *classify(json_t *whole)
{
    struct message *message = g_new0(struct message, 1);
    message->whole = whole;
    json_t *id = json_object_get(whole, "id");
    message->id = json_is_number(id) || json_is_string(id) ? id : NULL;
    message->method = json_string_value(json_object_get(whole, "method"));
    message->params = json_object_get(whole, "params");
    if (!message->method && (json_object_get(whole, "result") || json_object_get(whole, "error")))
        message->kind = MESSAGE_RESPONSE;
    else if (!message->method)
        find_fault(message, RPC_INVALID_REQUEST, "a message must be an object that names a method");
    else if (id && !message->id)
        find_fault(message, RPC_INVALID_REQUEST, "an id must be a number or a string");
    else
        message->kind = id ? MESSAGE_REQUEST : MESSAGE_NOTIFICATION;
    return message;
}

struct message *message_parse(const char *body, size_t length)
{
    const size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL;
    json_error_t error;
    json_t *whole = json_loadb(body, length, flags, &error);
    if (!whole) {
        g_autofree char *mended = mend_text(body, length);
        whole = json_loads(mended, flags, &error);
    }
    return whole ? classify(whole) : message_unreadable(error.text);
}

void message_free(struct message *message)
{
    json_decref(message->whole);
    g_free(message->complaint);
    g_free(message);
}

json_t *json_at(json_t *value, const char *keys)
{
    for (;;) {
        size_t length = strcspn(keys, ".");
        value = json_object_getn(value, keys, length);
        if (!value || !keys[length])
            return value;
        keys += length + 1;
    }
}
