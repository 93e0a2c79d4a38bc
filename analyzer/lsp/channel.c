#include "lsp/channel.h"

#include "base/json_values.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { READ_BYTES = 64 * 1024, MOST_WAITING_MESSAGES = 1000 };

struct channel channel_new(void)
{
    return (struct channel){.framer = framer_new(), .inbox = G_QUEUE_INIT};
}

void channel_clear(struct channel *channel)
{
    framer_clear(&channel->framer);
    g_queue_clear_full(&channel->inbox, (GDestroyNotify)message_free);
}

/* A request that is still waiting is turned into its own refusal. */
static void cancel(struct channel *channel, json_t *id)
{
    for (GList *link = channel->inbox.head; link; link = link->next) {
        struct message *message = link->data;
        if (message->kind == MESSAGE_REQUEST && json_equal(message->id, id)) {
            message->kind = MESSAGE_FAULTY;
            message->fault = RPC_CANCELLED;
            message->complaint = g_strdup("the request was cancelled");
        }
    }
}

static void take_frames(struct channel *channel)
{
    const char *body;
    size_t length;
    for (enum frame_status status;
         (status = framer_next(&channel->framer, &body, &length)) != FRAME_WANTING;) {
        struct message *message = status == FRAME_READY
                                      ? message_parse(body, length)
                                      : message_unreadable("the header has no usable Content-Length");
        if (message->kind == MESSAGE_NOTIFICATION && g_str_equal(message->method, "$/cancelRequest"))
            cancel(channel, json_at(message->params, "id"));
        g_queue_push_tail(&channel->inbox, message);
    }
}

void channel_receive(struct channel *channel)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    while (!channel->is_closed && channel->inbox.length < MOST_WAITING_MESSAGES && poll(&input, 1, 0) > 0) {
        char bytes[READ_BYTES];
        ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
        if (count > 0) {
            framer_feed(&channel->framer, bytes, (size_t)count);
            take_frames(channel);
        } else if (count == 0 || (errno != EINTR && errno != EAGAIN)) {
            channel->is_closed = true;
        }
    }
}

static void send_message(struct channel *channel, json_t *message)
{
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    g_autoptr(GString) text = g_string_new(NULL);
    append_json(text, message, JSON_COMPACT);
    g_autofree char *header = g_strdup_printf("Content-Length: %zu\r\n\r\n", text->len);
    g_string_prepend(text, header);
    for (size_t done = 0; done < text->len;) {
        ssize_t count = write(STDOUT_FILENO, text->str + done, text->len - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno == EAGAIN || errno == EINTR) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else {
            channel->is_closed = true;
            return;
        }
    }
}

void channel_answer(struct channel *channel, json_t *id, json_t *result)
{
    send_message(channel, json_pack("{s:O?, s:o?}", "id", id, "result", result));
}

void channel_refuse(struct channel *channel, json_t *id, enum rpc_error code, const char *reason)
{
    send_message(channel, json_pack("{s:O?, s:{s:i, s:o}}", "id", id, "error", "code", code, "message",
                                    text_value(reason)));
}

void channel_notify(struct channel *channel, const char *method, json_t *params)
{
    send_message(channel, json_pack("{s:s, s:o}", "method", method, "params", params));
}

void channel_ask(struct channel *channel, const char *method, json_t *params)
{
    send_message(channel, json_pack("{s:I, s:s, s:o}", "id", ++channel->requests_sent, "method", method,
                                    "params", params));
}
