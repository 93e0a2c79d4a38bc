#include "lsp/framing.h"

#include <stdbool.h>

static const char length_field[] = "Content-Length:";

struct framer framer_new(void)
{
    return (struct framer){g_string_new(NULL), 0};
}

void framer_clear(struct framer *framer)
{
    g_string_free(framer->bytes, TRUE);
}

void framer_feed(struct framer *framer, const char *bytes, size_t count)
{
    g_string_erase(framer->bytes, 0, (gssize)framer->taken);
    framer->taken = 0;
    g_string_append_len(framer->bytes, bytes, (gssize)count);
}

/* Just after the first empty line, or NULL. A bare LF is let through, as typed by hand. */
static const char *header_end(const char *at, const char *end)
{
    while ((at = memchr(at, '\n', (size_t)(end - at)))) {
        at += at[1] == '\r' ? 2 : 1;
        if (at < end && *at == '\n')
            return at + 1;
    }
    return NULL;
}

/* The field need not start a line: the remains of a faulty message may stand before it. */
static bool read_length(const char *header, const char *end, size_t *length)
{
    const size_t field_size = sizeof length_field - 1;
    const char *value = NULL;
    for (const char *at = header; (size_t)(end - at) > field_size; at++) {
        if (g_ascii_strncasecmp(at, length_field, field_size) == 0)
            value = at + field_size;
    }
    if (!value)
        return false;
    g_autofree char *digits = g_strstrip(g_strndup(value, strcspn(value, "\n")));
    guint64 number = 0;
    bool is_usable = g_ascii_string_to_unsigned(digits, 10, 0, LONGEST_BODY, &number, NULL);
    *length = number;
    return is_usable;
}

enum frame_status framer_next(struct framer *framer, const char **body, size_t *length)
{
    const char *start = framer->bytes->str;
    const char *end = start + framer->bytes->len;
    framer->taken += strspn(start + framer->taken, "\r\n");
    const char *after_header = header_end(start + framer->taken, end);
    size_t header_size = (size_t)((after_header ? after_header : end) - start) - framer->taken;
    /* Only the tail of so long a header can matter. */
    if (header_size > LONGEST_HEADER)
        framer->taken += header_size - LONGEST_HEADER;
    if (!after_header)
        return FRAME_WANTING;
    if (!read_length(start + framer->taken, after_header, length)) {
        framer->taken = (size_t)(after_header - start);
        return FRAME_FAULTY;
    }
    if (*length > (size_t)(end - after_header))
        return FRAME_WANTING;
    *body = after_header;
    framer->taken = (size_t)(after_header - start) + *length;
    return FRAME_READY;
}
