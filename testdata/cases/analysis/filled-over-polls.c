// rules: all
// Buffers and unions that get their bytes in more than one poll.
#include "pt.h"

#include <stdint.h>
#include <string.h>

int ready(void);
uint8_t next_byte(void);
void show(long value);
void transmit(const void *bytes, int count);

static struct pt child;

static PT_THREAD(receive(struct pt *pt, uint8_t *bytes, int count))
{
    static int i;
    PT_BEGIN(pt);
    for (i = 0; i < count; i++) {
        PT_WAIT_UNTIL(pt, ready());
        bytes[i] = next_byte();
    }
    PT_END(pt);
}

PT_THREAD(by_a_child(struct pt *pt))
{
    uint8_t reply[4]; // expect: local-across-await
    PT_BEGIN(pt);
    PT_INIT(&child);
    PT_WAIT_UNTIL(pt, receive(&child, reply, 4) == 3);
    show(reply[0]);
    PT_END(pt);
}

union number {
    uint32_t whole;
    uint16_t half;
    uint8_t bytes[4];
};

PT_THREAD(byte_by_byte(struct pt *pt))
{
    union number first;  // expect: local-across-await
    union number second; // expect: local-across-await
    static int i;
    PT_BEGIN(pt);
    first.bytes[0] = next_byte();
    PT_WAIT_UNTIL(pt, ready());
    first.bytes[1] = next_byte();
    show(first.half);
    for (i = 0; i < 4; i++) {
        PT_WAIT_UNTIL(pt, ready());
        second.bytes[i] = next_byte();
    }
    show(second.whole);
    PT_END(pt);
}

PT_THREAD(anew_in_each_poll(struct pt *pt))
{
    union number number;
    PT_BEGIN(pt);
    for (;;) {
        number.bytes[0] = number.bytes[1] = 0;
        number.bytes[2] = next_byte();
        number.bytes[3] = next_byte();
        show(number.whole);
        PT_YIELD(pt);
        number.bytes[0] = next_byte();
        number.bytes[1] = next_byte();
        show(number.half);
        PT_YIELD(pt);
        number.whole = 1;
        show(number.bytes[2]);
        PT_YIELD(pt);
    }
    PT_END(pt);
}

PT_THREAD(header_then_payload(struct pt *pt))
{
    uint8_t frame[4]; // expect: local-across-await
    uint8_t tail[4];
    PT_BEGIN(pt);
    memcpy(frame, "AT", 2);
    memcpy(tail, "AT", 2);
    PT_WAIT_UNTIL(pt, ready());
    memcpy(frame + 2, "\r\n", 2);
    transmit(frame, 4);
    memcpy(tail + 2, "\r\n", 2);
    transmit(tail + 2, 2);
    PT_END(pt);
}

PT_THREAD(emptied_text(struct pt *pt))
{
    char line[8] = "";
    PT_BEGIN(pt);
    for (;;) {
        strcat(line, "ok");
        transmit(line, 2);
        line[0] = 0;
        PT_YIELD(pt);
    }
    PT_END(pt);
}
