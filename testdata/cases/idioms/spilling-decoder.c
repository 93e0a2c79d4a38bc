// rules: all
// Generated decoders switch on a copy of the state, spill their numbers and rebuild their pointers.
#include <stddef.h>
#include <stdint.h>

struct buffer { uint8_t *data; size_t read, written; };
struct view { uint8_t *data; size_t length; };
struct decoder { uint32_t point, saved_sum; };
struct view view_of(struct buffer *buffer);
struct buffer no_buffer(void);
void show(struct view view);
static int fill(struct buffer *buffer) { return buffer->written++ > 0; }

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
        MARK(1)
        if (next == end) {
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
