/* Cuts a stream of bytes into the protocol's messages, and finds its way again after a faulty one. */
#pragma once

#include <glib.h>

enum { LONGEST_HEADER = 8 * 1024, LONGEST_BODY = 128 * 1024 * 1024 };

enum frame_status {
    FRAME_WANTING, /* more bytes */
    FRAME_READY,
    FRAME_FAULTY, /* a header with no usable Content-Length, which is now dropped */
};

struct framer {
    GString *bytes;
    size_t taken;
};

struct framer framer_new(void);
void framer_clear(struct framer *framer);

void framer_feed(struct framer *framer, const char *bytes, size_t count);
/* With FRAME_READY it sets `body`, which is valid until the next feed. */
enum frame_status framer_next(struct framer *framer, const char **body, size_t *length);
