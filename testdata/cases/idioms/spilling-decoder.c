// rules: all
// Generated decoders switch on a copy of the state, spill their numbers and rebuild their pointers.
#include <stddef.h>
#include <stdint.h>

struct buffer { uint8_t *data; size_t read, written, size; };
struct view { uint8_t *data; size_t length; };
struct decoder { uint32_t point, saved_sum; size_t wanted, skipped, width; };
struct view view_of(struct buffer *buffer);
void show(struct view view);

static struct buffer no_buffer(void) {
    struct buffer none;
    none.data = NULL;
    none.read = 0;
    none.written = 0;
    none.size = 0;
    return none;
}

static int fill(struct buffer *buffer) {
    uint8_t *next = buffer->data + buffer->written;
    while (next < buffer->data + buffer->size)
        *next++ = 0;
    buffer->written = (size_t)(next - buffer->data);
    return buffer->read > 0;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

#define MARK(n) point = n; case n:;
#define PAUSE(n) point = n; goto suspend; case n:;

int decode(struct decoder *self, struct buffer *in) { // points: 3
    int status = 0;
    uint32_t sum = 0;
    struct view row = {0};
    struct buffer nothing = no_buffer();
    const uint8_t *start = NULL, *floor = NULL, *next = NULL, *end = NULL;
    if (in) {
        start = in->data;
        floor = start + in->read;
        next = floor;
        end = start + in->written;
    }
    uint32_t point = self->point;
    if (point)
        sum = self->saved_sum;
    switch (point) {
    case 0:
    again:
        row = view_of(in);
        {
            size_t pixels = smaller((size_t)(end - next) / self->width, self->wanted);
            self->skipped = pixels * self->width;
        }
        MARK(1)
        if (self->skipped > (size_t)(end - next)) {
            self->skipped -= (size_t)(end - next);
            next = end;
            status = 1;
            goto suspend;
        }
        sum += *next++;
        show(row);
        {
            const uint8_t *old_floor = floor;
            floor = next;
            if (in)
                floor = old_floor;
        }
        while (fill(&nothing) && next > floor) {
            status = 1;
            PAUSE(2)
        }
        status = 1;
        PAUSE(3)
        goto again;
    }
suspend:
    self->point = status ? point : 0;
    self->saved_sum = sum;
    if (in)
        in->read = (size_t)(next - start);
    return status;
}

int forgets_to_spill(struct decoder *self, struct buffer *in) { // points: 1
    int status = 0;
    uint32_t sum = 0; // expect: local-across-await
    uint32_t point = self->point;
    switch (point) {
    case 0:
        sum = in->data[in->read++];
        MARK(1)
        if (in->read == in->written) {
            status = 1;
            goto suspend;
        }
        in->data[0] = (uint8_t)sum;
    }
suspend:
    self->point = status ? point : 0;
    return status;
}

int may_run_dry(struct decoder *self, struct buffer *in, uint8_t *other) { // points: 2
    int status = 0;
    struct view row = {0}; // expect: local-across-await
    struct buffer real = {other, 0, 0, 8}; // expect: local-across-await
    const uint8_t *floor = NULL; // expect: local-across-await
    if (in)
        floor = in->data + in->read;
    uint32_t point = self->point;
    switch (point) {
    case 0:
        row = view_of(in);
        self->skipped = smaller(in->written / self->width, self->wanted) * self->wanted;
        MARK(1)
        if (self->skipped > in->written) {
            status = 1;
            goto suspend;
        }
        show(row);
        {
            const uint8_t *old_floor = floor;
            floor = other;
            if (in)
                floor = old_floor;
        }
        while (fill(&real) && *floor) {
            status = 1;
            PAUSE(2)
        }
    }
suspend:
    self->point = status ? point : 0;
    return status;
}
