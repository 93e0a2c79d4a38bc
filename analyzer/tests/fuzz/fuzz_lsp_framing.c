/* Feeds bytes to the language server's framing and message reader, whole and in pieces. */
#include "lsp/document.h"
#include "lsp/framing.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Goes as far with a message as the server does before it checks a file. */
static void use_message(const char *body, size_t length, struct document **document)
{
    g_autoptr(Message) message = message_parse(body, length);
    if (message->kind == MESSAGE_FAULTY && !message->complaint)
        abort();
    const char *text = json_string_value(json_object_get(json_at(message->params, "textDocument"), "text"));
    if (!*document && text)
        *document = document_new("file:///a.c", "/a.c", text);
    if (!*document)
        return;
    document_edit(*document, json_at(message->params, "contentChanges"));
    struct span span;
    if (view_span(document_view(*document), json_at(message->params, "range"), &span))
        json_decref(view_range(document_view(*document), span.begin, span.end));
}

/* Gives a record of the frames that were found. */
static GString *read_stream(const char *bytes, size_t size, size_t piece_size)
{
    GString *record = g_string_new(NULL);
    struct framer framer = framer_new();
    struct document *document = NULL;
    for (size_t done = 0; done < size; done += piece_size) {
        framer_feed(&framer, bytes + done, MIN(piece_size, size - done));
        const char *body;
        size_t length;
        for (enum frame_status status; (status = framer_next(&framer, &body, &length)) != FRAME_WANTING;) {
            g_string_append_c(record, (char)status);
            if (status == FRAME_READY)
                g_string_append_len(record, body, (gssize)length);
            if (status == FRAME_READY && piece_size == size)
                use_message(body, length, &document);
        }
    }
    g_clear_pointer(&document, document_free);
    framer_clear(&framer);
    return record;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { LARGEST_PIECE = 61 };
    g_autoptr(GString) whole = read_stream((const char *)data, size, size);
    g_autoptr(GString) pieces = read_stream((const char *)data, size, 1 + (size % LARGEST_PIECE));
    if (size <= LONGEST_HEADER && !g_string_equal(whole, pieces))
        abort();
    return 0;
}
